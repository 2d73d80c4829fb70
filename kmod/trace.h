/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Tracepoints, under events/acctopo. */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM acctopo

#if !defined(ACCTOPO_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define ACCTOPO_TRACE_H

#include <linux/tracepoint.h>

#include <acctopo.h>

/* clang-format off */
TRACE_DEFINE_ENUM(ACCTOPO_PORT_UNKNOWN);
TRACE_DEFINE_ENUM(ACCTOPO_PORT_INACTIVE);
TRACE_DEFINE_ENUM(ACCTOPO_PORT_ACTIVE);
TRACE_DEFINE_ENUM(ACCTOPO_PORT_DEGRADED);

DECLARE_EVENT_CLASS(acctopo_port,
	TP_PROTO(const char *fabric, u32 node, u32 port, u8 state),
	TP_ARGS(fabric, node, port, state),
	TP_STRUCT__entry(
		__array(char, fabric, ACCTOPO_NAME_SIZE)
		__field(u32, node)
		__field(u32, port)
		__field(u8, state)
	),
	TP_fast_assign(
		memcpy(__entry->fabric, fabric, ACCTOPO_NAME_SIZE);
		__entry->node = node;
		__entry->port = port;
		__entry->state = state;
	),
	TP_printk("fabric=%s node=%u port=%u state=%s",
		  __entry->fabric, __entry->node, __entry->port,
		  __print_symbolic(__entry->state,
				   { ACCTOPO_PORT_UNKNOWN, "unknown" },
				   { ACCTOPO_PORT_INACTIVE, "inactive" },
				   { ACCTOPO_PORT_ACTIVE, "active" },
				   { ACCTOPO_PORT_DEGRADED, "degraded" }))
);

/* A driver reports a new state, in its own context. */
DEFINE_EVENT(acctopo_port, acctopo_port_report,
	TP_PROTO(const char *fabric, u32 node, u32 port, u8 state),
	TP_ARGS(fabric, node, port, state)
);

/* A change from any source is published. */
DEFINE_EVENT(acctopo_port, acctopo_port_change,
	TP_PROTO(const char *fabric, u32 node, u32 port, u8 state),
	TP_ARGS(fabric, node, port, state)
);

TRACE_EVENT(acctopo_publish,
	TP_PROTO(const char *fabric, u64 generation, const struct acctopo_counts *counts),
	TP_ARGS(fabric, generation, counts),
	TP_STRUCT__entry(
		__array(char, fabric, ACCTOPO_NAME_SIZE)
		__field(u64, generation)
		__field(u32, nodes)
		__field(u32, links)
		__field(u32, links_down)
		__field(u32, components)
	),
	TP_fast_assign(
		memcpy(__entry->fabric, fabric, ACCTOPO_NAME_SIZE);
		__entry->generation = generation;
		__entry->nodes = counts->nodes;
		__entry->links = counts->links;
		__entry->links_down = counts->links_down;
		__entry->components = counts->components;
	),
	TP_printk("fabric=%s generation=%llu nodes=%u links=%u links_down=%u components=%u",
		  __entry->fabric, __entry->generation, __entry->nodes, __entry->links,
		  __entry->links_down, __entry->components)
);
/* clang-format on */

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE trace
#include <trace/define_trace.h>
