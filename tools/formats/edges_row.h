/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* One row of an edge list, as its reader and its writer must both see it. */
#ifndef ACCTOPO_EDGES_ROW_H
#define ACCTOPO_EDGES_ROW_H

#include <stdbool.h>

#define ROW_FIELDS 3

struct row {
	const char *fields[ROW_FIELDS];
	unsigned int count;
	/* Which separators stand between fields. */
	bool commas;
	bool blanks;
	/* Why it is no row of an edge list, or NULL. */
	const char *fault;
};

/* Splits @line in place. A comment has no fields. */
void row_split(char *line, struct row *row);

bool is_digits(const char *text);
/* A heading of the first or the second column, such as "source" or "target". */
bool is_heading(const char *text, unsigned int column);

#endif
