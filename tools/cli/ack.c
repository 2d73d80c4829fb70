// SPDX-License-Identifier: GPL-2.0 OR MIT
/* acctopo ack: accept the changes of state seen so far. */
#include <unistd.h>

#include "common/changes.h"
#include "common/command.h"
#include "common/input.h"
#include "common/names.h"
#include "common/output.h"

struct arguments {
	const char *ends[2];
	unsigned int count;
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct arguments *arguments = state->input;

	if (key != ARGP_KEY_ARG)
		return ARGP_ERR_UNKNOWN;
	if (arguments->count == ARRAY_SIZE(arguments->ends))
		die("a link has two ends, and '%s' is a third; see '%s --help'", arg, state->name);
	arguments->ends[arguments->count++] = arg;
	return 0;
}

static const struct argp_child children[] = { { &fabric_argp }, {} };

static const struct argp argp = {
	NULL,
	parse_option,
	"[A [B]]",
	"Acknowledge that links dropped and came back, so that 'acctopo check' stops calling "
	"them flapping: all links, those at A, or those between A and B. Each is a NODE or "
	"NODE@PORT. A link that is still down stays a finding.\v"
	"Examples:\n"
	"  sudo acctopo ack --fabric ib0\n"
	"  sudo acctopo ack gpu3@2\n"
	"  sudo acctopo ack gpu3 gpu4",
	children,
};

/* The count that was read, so that a change which comes meanwhile stays unacknowledged. */
static void ack_port(GArray *updates, const struct acctopo_port *port)
{
	struct acctopo_update update = { ACCTOPO_OP_PORT_SET,
					 ACCTOPO_SET_ACKED | ACCTOPO_SET_EXISTING };

	if (!port || !changes_unacked(&port->changes))
		return;
	update.port.node = port->node;
	update.port.number = port->number;
	update.port.changes.acked = port->changes.count;
	g_array_append_val(updates, update);
}

static void ack_link(GArray *updates, const struct acctopo_link *link)
{
	struct acctopo_update update = { ACCTOPO_OP_LINK_SET,
					 ACCTOPO_SET_ACKED | ACCTOPO_SET_EXISTING };

	if (!changes_unacked(&link->changes))
		return;
	update.link.id = link->id;
	update.link.changes.acked = link->changes.count;
	g_array_append_val(updates, update);
}

static bool is_chosen(const struct acctopo_link_id *id, const struct link_end *ends,
		      unsigned int count)
{
	if (count == 1)
		return link_joins(id, *ends, (struct link_end){ id->a, ACCTOPO_NO_PORT }) ||
		       link_joins(id, *ends, (struct link_end){ id->b, ACCTOPO_NO_PORT });
	return !count || link_joins(id, ends[0], ends[1]);
}

/* Returns how many links had changes, in themselves or their ports. */
static uint32_t plan(GArray *updates, const struct acctopo_fabric *fabric,
		     const struct arguments *arguments)
{
	struct names *names __names_cleanup = names_new(fabric);
	uint32_t chosen = 0, changed = 0;
	struct link_end ends[2];

	for (unsigned int i = 0; i < arguments->count; i++)
		ends[i] = names_parse_end(names, arguments->ends[i]);
	for (uint32_t i = 0; i < fabric->num_links; i++) {
		const struct acctopo_link_id *id = &fabric->links[i].id;
		guint before = updates->len;

		if (!is_chosen(id, ends, arguments->count))
			continue;
		ack_link(updates, &fabric->links[i]);
		ack_port(updates, acctopo_fabric_port(fabric, id->a, id->a_port));
		ack_port(updates, acctopo_fabric_port(fabric, id->b, id->b_port));
		chosen++;
		changed += updates->len > before;
	}
	if (arguments->count && !chosen)
		die("no link %s %s%s%s; 'acctopo link list' shows them",
		    arguments->count == 1 ? "ends at" : "joins", arguments->ends[0],
		    arguments->count == 1 ? "" : " and ", arguments->ends[1] ?: "");
	return changed;
}

static int run_ack(int argc, char **argv)
{
	g_autoptr(GArray) updates = g_array_new(FALSE, FALSE, sizeof(struct acctopo_update));
	struct acctopo_fabric *fabric __fabric_cleanup = NULL;
	struct arguments arguments = {};
	uint32_t changed;
	int fd;

	command_parse(&argp, argc, argv, &arguments);
	fd = must(acctopo_open(true));
	must(acctopo_apply(fd, input_fabric_name(), NULL, 0, 0, NULL));
	must(acctopo_read(fd, input_fabric_name(), &fabric, NULL));
	changed = plan(updates, fabric, &arguments);
	must(acctopo_apply(fd, input_fabric_name(), (struct acctopo_update *)updates->data,
			   updates->len, 0, NULL));
	close(fd);
	say("acknowledged the changes of %u link%s", changed, plural(changed));
	return EXIT_FINE;
}

COMMAND(run_ack, "ack", "Acknowledge links that dropped and came back");
