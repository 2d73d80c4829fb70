/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The words for the ABI's enums, so that sysfs, debugfs and the tools agree. */
#ifndef ACCTOPO_GRAPH_WORDS_H
#define ACCTOPO_GRAPH_WORDS_H

#include <acctopo.h>

#include "shim.h"

static const char *const acctopo_kinds[] __maybe_unused = {
	[ACCTOPO_KIND_ACCELERATOR] = "accelerator",
	[ACCTOPO_KIND_HOST] = "host",
	[ACCTOPO_KIND_SWITCH] = "switch",
	[ACCTOPO_KIND_OTHER] = "other",
};

static const char *const acctopo_healths[] __maybe_unused = {
	[ACCTOPO_HEALTH_OK] = "ok",
	[ACCTOPO_HEALTH_SUSPECT] = "suspect",
	[ACCTOPO_HEALTH_FAULTY] = "faulty",
};

static const char *const acctopo_port_states[] __maybe_unused = {
	[ACCTOPO_PORT_UNKNOWN] = "unknown",
	[ACCTOPO_PORT_INACTIVE] = "inactive",
	[ACCTOPO_PORT_ACTIVE] = "active",
	[ACCTOPO_PORT_DEGRADED] = "degraded",
};

static const char *const acctopo_link_states[] __maybe_unused = {
	[ACCTOPO_LINK_UP] = "up",
	[ACCTOPO_LINK_DOWN] = "down",
};

static const char *const acctopo_topologies[] __maybe_unused = {
	[ACCTOPO_TOPOLOGY_SINGLETON] = "singleton", [ACCTOPO_TOPOLOGY_CLIQUE] = "clique",
	[ACCTOPO_TOPOLOGY_RING] = "ring",	    [ACCTOPO_TOPOLOGY_LINEAR] = "linear",
	[ACCTOPO_TOPOLOGY_STAR] = "star",	    [ACCTOPO_TOPOLOGY_OTHER] = "other",
};

#endif
