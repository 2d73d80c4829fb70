// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Finds a file's separator and splits its lines. */
#include <string.h>

#include "numeral.h"
#include "sheet.h"

#define SEPARATORS "\t;|, "
#define SAMPLE_LINES 64
#define SAMPLE_BYTES 4096

/* Undo the quoting in place, and return what follows the closing quote. */
static char *unquote(char *cell)
{
	char *from = cell + 1;

	while (*from && (from[0] != '"' || from[1] == '"')) {
		from += *from == '"';
		*cell++ = *from++;
	}
	*cell = '\0';
	return from + !!*from;
}

/* Cut off the cell at @rest, which becomes NULL after the last. */
static char *next_cell(char **rest, char separator)
{
	const char *ends = separator == ' ' ? " \t" : (char[]){ separator, '\0' };
	char *cell = *rest + strspn(*rest, separator == '\t' ? " " : " \t");
	char *after = *cell == '"' ? unquote(cell) : cell;
	char *end = after + strcspn(after, ends);

	*rest = *end ? end + 1 : NULL;
	*end = '\0';
	if (after != cell)
		memmove(cell + strlen(cell), after, end - after + 1);
	return g_strstrip(cell);
}

static uint32_t count_numbers(struct reader *reader, char separator)
{
	uint32_t count = 0;
	const char *line;

	for (int i = 0; i < SAMPLE_LINES && (line = reader_line(reader)); i++) {
		g_autofree char *copy = g_strndup(line, SAMPLE_BYTES);

		/* A line that it does not split is no evidence, though "0,1" is a number. */
		for (char *rest = strchr(copy, separator) ? copy : NULL; rest;)
			count += numeral_is(next_cell(&rest, separator));
	}
	reader_rewind(reader);
	return count;
}

/*
 * The one that leaves most numbers. Commas and blanks also stand within numbers and names, so
 * they have to leave over twice as many as the others.
 */
static char find_separator(struct reader *reader)
{
	uint32_t most = 0;
	char best = ',';

	for (const char *s = SEPARATORS; *s; s++) {
		uint32_t count = count_numbers(reader, *s);

		if (count > (strchr(", ", *s) ? 2 * most : most)) {
			most = count;
			best = *s;
		}
	}
	return best;
}

static int add_row(struct sheet *sheet, const struct reader *reader, const char *line,
		   uint32_t limit)
{
	g_autoptr(GPtrArray) cells = g_ptr_array_new();
	struct row row = { reader->line };
	char *rest = g_string_chunk_insert(sheet->text, line);

	/* Lines come without their outer blanks, but there each tab ends an empty cell. */
	for (size_t i = 0; sheet->separator == '\t' && reader->start[i] == '\t' && i < limit; i++)
		g_ptr_array_add(cells, "");
	while (rest) {
		char *cell = next_cell(&rest, sheet->separator);

		if (cells->len < limit)
			g_ptr_array_add(cells, cell);
		else if (*cell)
			return -E2BIG;
		if (*cell)
			row.filled = cells->len;
	}
	if (!row.filled)
		return 0;
	row.count = cells->len;
	row.cells = (char **)g_ptr_array_steal(cells, NULL);
	g_array_append_val(sheet->rows, row);
	return sheet->rows->len > limit ? -E2BIG : 0;
}

static void clear_row(void *row)
{
	g_free(((struct row *)row)->cells);
}

static bool is_rule(const char *line)
{
	return !line[strspn(line, "-=+|: \t")];
}

int sheet_read(struct reader *reader, uint32_t limit, struct sheet *sheet)
{
	const char *line;
	int err = 0;

	sheet->separator = find_separator(reader);
	sheet->rows = g_array_new(FALSE, FALSE, sizeof(struct row));
	g_array_set_clear_func(sheet->rows, clear_row);
	sheet->text = g_string_chunk_new(4096);
	while (!err && (line = reader_line(reader)))
		if (*line == '#' || (!is_prompt(line) && !is_rule(line)))
			err = add_row(sheet, reader, line, limit);
	return err;
}

void sheet_clear(struct sheet *sheet)
{
	g_clear_pointer(&sheet->rows, g_array_unref);
	g_clear_pointer(&sheet->text, g_string_chunk_free);
}
