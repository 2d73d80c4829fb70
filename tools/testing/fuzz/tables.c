// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Fuzzes the readers of forwarding tables, for the fabric that their fixtures are of. What is
 * read can be audited and comes back from both exports, and what is refused has a reason.
 */
#include "plan/route/audit.h"
#include "plan/route/credits.h"
#include "plan/route/files.h"

int LLVMFuzzerTestOneInput(const char *data, size_t size);

static const struct network *the_network(void)
{
	static struct acctopo_fabric *fabric;
	static struct network *network;

	if (!network) {
		if (format_read("tools/testing/fixtures/subnet/ring.txt", NULL, NULL, &fabric))
			g_error("%s", acctopo_error());
		network = network_new(fabric);
	}
	return network;
}

static GString *export(const struct tables *tables, bool json)
{
	g_autofree char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	if (json)
		tables_write_json(out, tables, NULL);
	else
		g_assert_cmpint(tables_write_opensm(out, tables), ==, 0);
	fclose(out);
	return g_string_new(text);
}

static void read_back(const struct tables *tables, bool json)
{
	g_autoptr(GString) text = export(tables, json), again = NULL;
	struct tables copy __tables_cleanup;

	if (tables_init(&copy, the_network()) || tables_read("export", text, NULL, &copy))
		g_error("%s\n%s", acctopo_error(), text->str);
	again = export(&copy, json);
	g_assert_cmpstr(again->str, ==, text->str);
}

static void check_audit(const struct tables *tables)
{
	g_autoptr(GArray) loop = tables_credit_loop(tables);
	struct audit audit __audit_cleanup;
	uint64_t failed = 0;

	audit_init(&audit, tables);
	for (guint i = 0; i < audit.failures->len; i++)
		failed += g_array_index(audit.failures, struct failure, i).pairs;
	g_assert_cmpuint(failed, ==, audit.unreachable);
	g_assert_cmpuint(failed, <=, audit.pairs);
	g_assert_true(!loop || loop->len >= 2);
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
	g_autoptr(GString) text = g_string_new_len(data, size);
	struct tables tables __tables_cleanup;

	g_assert_cmpint(tables_init(&tables, the_network()), ==, 0);
	acctopo_fail(0, "%s", "");
	if (tables_read("input", text, NULL, &tables)) {
		g_assert_true(g_str_has_prefix(acctopo_error(), "input:"));
		return 0;
	}
	check_audit(&tables);
	read_back(&tables, true);
	if (tables_lanes(&tables) == 1)
		read_back(&tables, false);
	return 0;
}
