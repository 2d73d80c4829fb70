// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Picks the largest components and writes their members out. */
#include <linux/bsearch.h>
#include <linux/kernel.h>
#include <linux/moduleparam.h>

#include "listing.h"
#include "memory.h"
#include "snapshot.h"

/* Ten digits and a separator. */
#define ID_WIDTH 11

static unsigned int max_listed = 256;
module_param(max_listed, uint, 0444);
MODULE_PARM_DESC(max_listed, "Most components of a fabric with a sysfs directory (default 256)");

/* Writes lists of ascending ids, one after another, into enough room. */
struct writer {
	char *start, *end;
	bool in_run;
	u32 first, last;
};

static void close_run(struct writer *writer)
{
	if (!writer->in_run)
		return;
	writer->end += sprintf(writer->end, writer->end == writer->start ? "%u" : ",%u",
			       writer->first);
	if (writer->last != writer->first)
		writer->end += sprintf(writer->end, "-%u", writer->last);
	writer->in_run = false;
	cond_resched();
}

static void write_id(struct writer *writer, u32 id)
{
	if (!writer->in_run || id != writer->last + 1) {
		close_run(writer);
		writer->in_run = true;
		writer->first = id;
	}
	writer->last = id;
}

static struct acctopo_list close_list(struct writer *writer)
{
	struct acctopo_list list = { .text = writer->start };

	close_run(writer);
	*writer->end++ = '\n';
	list.length = writer->end - writer->start;
	writer->start = writer->end;
	return list;
}

static u32 count_larger(const struct acctopo_graph *graph, u32 size)
{
	u32 count = 0;

	for (u32 i = 0; i < graph->num_components; i++)
		count += graph->components[i].size > size;
	cond_resched();
	return count;
}

/* The least size such that all larger components fit in @room. */
static u32 cut_off_size(const struct acctopo_graph *graph, u32 room)
{
	u32 low = 0, high = graph->num_nodes;

	while (low < high) {
		u32 middle = (low + high) / 2;

		if (count_larger(graph, middle) > room)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static void list_components(struct acctopo_listing *listing,
			    const struct acctopo_snapshot *snapshot, struct writer *writer)
{
	const struct acctopo_graph *graph = &snapshot->graph;
	u32 cut_off = cut_off_size(graph, listing->count);
	u32 ties = listing->count - count_larger(graph, cut_off);
	struct acctopo_listed *listed = listing->components;

	for (u32 i = 0; i < graph->num_components; i++) {
		const struct acctopo_component *c = &graph->components[i];

		if (c->size < cut_off || (c->size == cut_off && !ties))
			continue;
		ties -= c->size == cut_off;
		for (u32 j = 0; j < c->size; j++)
			write_id(writer, acctopo_snapshot_member(snapshot, c->first_member + j));
		*listed++ = (struct acctopo_listed){ snapshot->ids[c->id], close_list(writer) };
	}
}

int acctopo_listing_init(struct acctopo_listing *listing, const struct acctopo_snapshot *snapshot)
{
	const struct acctopo_node *node;
	struct acctopo_cursor cursor;
	struct writer writer = {};

	listing->count = min(max_listed, snapshot->graph.num_components);
	listing->components = acctopo_alloc(listing->count, sizeof(*listing->components));
	listing->text = acctopo_alloc(snapshot->counts.nodes + snapshot->num_faulty + 1, ID_WIDTH);
	if (!listing->components || !listing->text)
		return -ENOMEM;

	writer.start = listing->text;
	writer.end = listing->text;
	list_components(listing, snapshot, &writer);
	if (snapshot->num_faulty)
		acctopo_table_for_each(node, &snapshot->state.nodes, &cursor)
			if (node->health == ACCTOPO_HEALTH_FAULTY)
				write_id(&writer, node->id);
	listing->faulty = close_list(&writer);
	return 0;
}

void acctopo_listing_release(struct acctopo_listing *listing)
{
	acctopo_free(listing->text);
	acctopo_free(listing->components);
}

static int compare_listed(const void *key, const void *element)
{
	const struct acctopo_listed *listed = element;
	u32 id = *(const u32 *)key;

	return (id > listed->id) - (id < listed->id);
}

const struct acctopo_listed *acctopo_listing_find(const struct acctopo_listing *listing, u32 id)
{
	return bsearch(&id, listing->components, listing->count, sizeof(*listing->components),
		       compare_listed);
}
