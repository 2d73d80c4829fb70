// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Writes tables as JSON, as a stream: all keys are numbers, and there can be millions. */
#include "files.h"

enum part {
	PART_TABLES,
	PART_FIRST_HOPS,
	PART_FURTHER_PORTS,
	PART_LANES,
};

/* An object of objects, in which an inner one is opened by its first member. */
struct nest {
	FILE *out;
	bool any_outer;
	bool open;
};

static void nest_open(struct nest *nest, uint32_t id)
{
	fprintf(nest->out, "%s\"%u\": {", nest->any_outer ? ", " : "", id);
	nest->any_outer = true;
	nest->open = true;
}

static void nest_close(struct nest *nest)
{
	if (nest->open)
		fputc('}', nest->out);
	nest->open = false;
}

static bool belongs(const struct tables *tables, enum part part, uint32_t r, uint32_t t)
{
	const struct terminal *terminal = &tables->network->terminals[t];

	if (part == PART_LANES)
		return tables_column(tables, t)[r].lane;
	return terminal->is_further == (part == PART_FURTHER_PORTS);
}

static void write_row(struct nest *nest, const struct tables *tables, enum part part, uint32_t r)
{
	const struct network *network = tables->network;
	const char *comma = "";

	for (uint32_t t = 0; t < network->num_terminals; t++) {
		const struct terminal *terminal = &network->terminals[t];
		uint32_t value;

		if (!terminal->is_endpoint || !belongs(tables, part, r, t))
			continue;
		value = part == PART_LANES ? tables_column(tables, t)[r].lane :
					     tables_port(tables, r, t);
		if (value == ACCTOPO_NO_PORT)
			continue;
		if (!nest->open)
			nest_open(nest, network->routers[r].node->id);
		if (terminal->is_further)
			fprintf(nest->out, "%s\"%u@%u\": %u", comma, terminal->node->id,
				terminal->port, value);
		else
			fprintf(nest->out, "%s\"%u\": %u", comma, terminal->node->id, value);
		comma = ", ";
	}
}

static void write_part(FILE *out, const struct tables *tables, enum part part)
{
	const struct network *network = tables->network;
	struct nest nest = { out };

	for (uint32_t r = 0; r < network->num_routers; r++) {
		if (part <= PART_FIRST_HOPS &&
		    network->routers[r].forwards != (part == PART_TABLES))
			continue;
		if (part == PART_TABLES)
			nest_open(&nest, network->routers[r].node->id);
		write_row(&nest, tables, part, r);
		nest_close(&nest);
	}
}

/* Where each port leads, since some of their numbers may be made up. */
static void write_ports(FILE *out, const struct network *network)
{
	struct nest nest = { out };

	for (uint32_t r = 0; r < network->num_routers; r++) {
		uint32_t count = 0;

		nest_open(&nest, network->routers[r].node->id);
		for_each_channel(c, network, r)
			fprintf(out, "%s\"%u\": %u", count++ ? ", " : "", network->channels[c].port,
				network->routers[network->channels[c].to].node->id);
		for_each_terminal(t, network, r)
			if (network->terminals[t].exit != ACCTOPO_NO_PORT)
				fprintf(out, "%s\"%u\": %u", count++ ? ", " : "",
					network->terminals[t].exit, network->terminals[t].node->id);
		nest_close(&nest);
	}
}

void tables_write_json(FILE *out, const struct tables *tables, const char *algorithm)
{
	static const char *const keys[] = { "tables", "first_hops", "further_ports", "lanes" };

	fputc('{', out);
	if (algorithm)
		fprintf(out, "\"algorithm\": \"%s\", ", algorithm);
	fprintf(out, "\"lane_count\": %u", tables_lanes(tables));
	for (enum part part = 0; part < ARRAY_SIZE(keys); part++) {
		fprintf(out, ", \"%s\": {", keys[part]);
		write_part(out, tables, part);
		fputc('}', out);
	}
	fputs(", \"ports\": {", out);
	write_ports(out, tables->network);
	fputs("}}\n", out);
}
