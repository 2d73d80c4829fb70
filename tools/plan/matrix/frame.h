/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Where in a sheet the matrix stands: below any title, and with or without names. */
#ifndef ACCTOPO_PLAN_FRAME_H
#define ACCTOPO_PLAN_FRAME_H

#include "sheet.h"

struct frame {
	/* The rows of numbers, which start at the column @left. */
	const struct row *rows;
	uint32_t size;
	uint32_t left;
	/* The rows have names, in the column before. */
	bool row_names;
	/* Unless NULL, the names of the columns, from its column @header_left. */
	const struct row *header;
	uint32_t header_left;
};

/* Fails unless the numbers form a square. Takes the comments out of the sheet. */
int frame_find(struct reader *reader, struct sheet *sheet, struct frame *frame);

#endif
