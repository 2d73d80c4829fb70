/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The components that get a directory in sysfs, and the lists of nodes that it shows.
 * A list is written once, since sysfs asks for a long one a page at a time.
 */
#ifndef ACCTOPO_LISTING_H
#define ACCTOPO_LISTING_H

#include <linux/types.h>

struct acctopo_snapshot;

/* Ids as in a cpulist, and a newline. */
struct acctopo_list {
	const char *text;
	size_t length;
};

struct acctopo_listed {
	u32 id;
	struct acctopo_list members;
};

/**
 * struct acctopo_listing - Part of a snapshot
 * @count: Length of @components
 * @components: The largest, by id
 * @faulty: The faulty nodes
 * @text: Holds all the lists
 */
struct acctopo_listing {
	u32 count;
	struct acctopo_listed *components;
	struct acctopo_list faulty;
	char *text;
};

int acctopo_listing_init(struct acctopo_listing *listing, const struct acctopo_snapshot *snapshot);
void acctopo_listing_release(struct acctopo_listing *listing);

/* NULL if the component has no directory. */
const struct acctopo_listed *acctopo_listing_find(const struct acctopo_listing *listing, u32 id);

#endif
