// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Tells which form of tables a file holds. */
#include "files.h"

static int parse(struct reader *reader, void *tables)
{
	const char *line;

	while ((line = reader_line(reader))) {
		if (opensm_claims(line)) {
			reader_rewind(reader);
			return opensm_read(reader, tables);
		}
		if (*line == '{')
			return tables_read_json(reader, tables);
	}
	reader->line = 0;
	return reader_fail(
		reader,
		"it holds no forwarding tables; give opensm-lfts.dump, opensm.fdbs, or the output of dump_fts or of 'route tables --json'");
}

int tables_read(const char *path, const GString *text, format_warn_fn *warn, struct tables *tables)
{
	return reader_run(path, text, warn, parse, tables);
}
