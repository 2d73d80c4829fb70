/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The rows of an edge list, and the headings that may stand above them. */
#ifndef ACCTOPO_EDGES_H
#define ACCTOPO_EDGES_H

#include "reader.h"

#define ROW_FIELDS 3

struct row {
	const char *fields[ROW_FIELDS];
	unsigned int count;
	/* The one separator that it was split at, or an empty string. */
	char separator[2];
	/* Which kinds of separator stand between fields. */
	bool commas;
	bool blanks;
	/* Why it is no row of an edge list, or NULL. */
	const char *fault;
};

/* Any run of blanks, or a comma or semicolon, parts fields. */
#define ANY_SEPARATOR ""
/* The first of these in a header is the one separator of its table. */
#define TABLE_SEPARATORS ",;\t"

/*
 * The next row that is no comment. If it has one of @separators, the first alone parts
 * its fields. They last until the next line is read.
 */
bool next_row(struct reader *reader, const char *separators, struct row *row);

bool is_digits(const char *text);
bool is_number(const char *text);

/* A heading of the first or the second column, such as "source" or "target". */
bool is_heading(const char *text, unsigned int column);
bool is_header(const struct row *row);
int check_header(struct reader *reader, const struct row *row);

/* Leave the reader at the first row of data. @header has no fields if there is none. */
int skip_heading(struct reader *reader, struct row *header);
/* Once all is read, with links that hold indexes: warn of names that may be mere words. */
void doubt_names(struct reader *reader);

#endif
