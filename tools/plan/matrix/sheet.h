/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A file of separated values as rows of cells. */
#ifndef ACCTOPO_PLAN_SHEET_H
#define ACCTOPO_PLAN_SHEET_H

#include "formats/reader.h"

struct row {
	unsigned int line;
	/* The cells, without quotes or outer blanks, and how many but for empty ones at the end. */
	uint32_t count;
	uint32_t filled;
	char **cells;
};

struct sheet {
	/* One of "\t;|,", or ' ' for any run of blanks. */
	char separator;
	/* Each struct row that has something in it, but for prompts and rules. */
	GArray *rows;
	GStringChunk *text;
};

/* -E2BIG, with no message, at more than @limit rows or columns. */
int sheet_read(struct reader *reader, uint32_t limit, struct sheet *sheet);
void sheet_clear(struct sheet *sheet);

#define __sheet_cleanup __attribute__((__cleanup__(sheet_clear)))

static inline const char *row_cell(const struct row *row, uint32_t column)
{
	return column < row->count ? row->cells[column] : "";
}

#endif
