// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Tables are read the same from every form, however it was saved, or refused with the cause. */
#include <string.h>

#include "plan/route/files.h"
#include "testing/support/parsed.h"
#include "testing/support/routed.h"
#include "testing/support/walker.h"

/* Nodes 0 to 3 are sw2, sw3, sw1 and sw0; and 4 to 7 are host2, host3, host1 and host0. */
#define RIGHT                                                           \
	"{'0':{'4':1,'5':2,'6':3,'7':2},'1':{'4':3,'5':1,'6':2,'7':2}," \
	"'2':{'4':2,'5':3,'6':1,'7':3},'3':{'4':2,'5':3,'6':2,'7':1}}"  \
	"{'0':{'5@2':4},'1':{'5@2':3},'2':{'5@2':2},'3':{'5@2':3}}"

static GString *outcome;

static void note(const char *message)
{
	g_string_append_printf(outcome, "warning: %s ", message);
}

static void append_part(json_t *json, const char *key)
{
	g_autofree char *text = json_dumps(json_object_get(json, key),
					   JSON_COMPACT | JSON_SORT_KEYS);

	g_string_append(outcome, g_strdelimit(text, "\"", '\''));
}

static char *read_text(const char *text)
{
	struct routed routed __routed_cleanup = routed_ring();
	g_autoptr(GString) input = g_string_new(text);
	json_auto_t *json = NULL;

	outcome = g_string_new(NULL);
	if (tables_read("in", input, note, &routed.tables)) {
		g_string_append_printf(outcome, "error: %s", acctopo_error());
	} else {
		json = walker_json(&routed.tables);
		append_part(json, "tables");
		append_part(json, "further_ports");
	}
	return g_string_free(outcome, FALSE);
}

/* With @old replaced, the fixture reads right, or with @expected in what is said of it. */
static void expect(const char *name, const char *old, const char *new, const char *expected)
{
	g_autofree char *path = g_strconcat("tables/", name, NULL);
	g_autofree char *clean = fixture(path), *text = replaced(clean, old, new);
	g_autofree char *got = read_text(text);

	if (expected ? !strstr(got, expected) : strcmp(got, RIGHT))
		fail_msg("%s with '%s' as '%s' gives: %s", name, old, new, got);
}

static const char *const forms[] = { "opensm-lfts.dump", "opensm.fdbs", "dump_fts.txt",
				     "dump_fts-n.txt", "tables.json" };

static void every_form_reads_alike_as_saved_or_pasted(void **state)
{
	for (size_t i = 0; i < ARRAY_SIZE(forms); i++) {
		g_autofree char *path = g_strconcat("tables/", forms[i], NULL);
		g_autofree char *clean = fixture(path), *upper = g_ascii_strup(clean, -1);
		g_autofree char *pasted =
			g_strconcat("\xef\xbb\xbfRoutes on Monday\nroot@sm:~# cat tables\n",
				    i < 4 ? upper : clean, "root@sm:~# ", NULL);
		g_autofree char *got = read_text(pasted);

		assert_string_equal(got, RIGHT);
		expect(forms[i], "\n", "\r\n", NULL);
		expect(forms[i], "\n", " \x20\n\n    ", NULL);
		expect(forms[i], " ", "\t", NULL);
	}
}

static void a_port_guid_outweighs_its_lid(void **state)
{
	expect("opensm-lfts.dump", "0x000", "0x010", "none of its switches");
	expect("opensm-lfts.dump", "\n0x000", "\n0x010", NULL);
	expect("opensm-lfts.dump", "'host0'", "'guid 0x200001 portguid 0x100003 dumped'", NULL);
	expect("dump_fts-n.txt", "\n0x000", "\n0x010", "none of its destinations");
}

static void what_is_no_unicast_entry_is_passed_over(void **state)
{
	expect("dump_fts.txt", "Info\x20\n", "Info\n0x0000 255 : (path #0 - illegal port)\n", NULL);
	expect("opensm.fdbs", "Optimal\n", "Optimal\n0x000a : UNREACHABLE\n", NULL);
	expect("dump_fts.txt", "dumped\x20\n",
	       "dumped\nMulticast mlids [0xc000-0xc3ff]\n0xc000 x x\n", NULL);
	expect("dump_fts.txt", "Info\x20\n", "Info\nibwarn: timeout\n",
	       "in:4: 'ibwarn: timeout' is no part");
	expect("opensm-lfts.dump", "'host0'\n", "'host0'\n0x0020 003 # portguid 0x100001\n",
	       "in:4: LID 0x0020 is of a port that has an entry already; such entries are passed over " RIGHT);
	expect("opensm-lfts.dump", "100003:", "777777:", "in:6: LID 0x0005 is of no cabled port");
	expect("opensm-lfts.dump", "200003 (", "777777 (", "tables for only 3 of the 4 switches");
}

static void a_broken_dump_is_refused(void **state)
{
	expect("opensm-lfts.dump", "0x0005 001", "0x0005 300", "error: in:17: '0x0005 300");
	expect("opensm-lfts.dump", "0x0005 001", "0x0005 1x", "has no port from 0 to 255");
	expect("opensm-lfts.dump", "0x0005 001", "0xc005 001", "no unicast LID");
	expect("opensm-lfts.dump", "200003 (", "200002 (",
	       "error: in:34: the switch 0x0000000000200002 has a second");
	expect("opensm-lfts.dump", "Unicast lids [0-9] of switch Lid 3", "",
	       "error: in:13: this entry has no switch");
	expect("opensm-lfts.dump", "Lid 3 guid 0x0000000000200001", "Lid 3",
	       "error: in:12: the table's heading has no GUID");
	expect("opensm-lfts.dump",
	       "003 # Channel Adapter portguid 0x0000000000100008: 'host3'\n9 lids dumped\n",
	       "003\n", "is cut off before its 'lids dumped'");
	expect("opensm-lfts.dump", "Unicast", "Anycast", "it holds no forwarding tables");
}

/* Wherever it ends, a dump is refused, warned of, or lacks entries: no port is misread. */
static void a_dump_that_is_cut_off_gives_no_wrong_port(void **state)
{
	for (size_t i = 0; i < ARRAY_SIZE(forms); i++) {
		g_autofree char *path = g_strconcat("tables/", forms[i], NULL);
		struct routed whole __routed_cleanup = routed_ring(),
				    part __routed_cleanup = routed_ring();
		g_autofree char *clean = fixture(path);
		g_autoptr(GString) text = g_string_new(clean);

		assert_int_equal(tables_read("in", text, NULL, &whole.tables), 0);
		for (size_t cut = 0; cut < 150; cut++) {
			tables_wipe(&part.tables);
			if (tables_read("in", g_string_truncate(text, text->len - 1), NULL,
					&part.tables))
				continue;
			for (uint32_t e = 0; e < 4 * 9; e++)
				if (part.tables.entries[e].way != FATE_NO_ENTRY)
					assert_int_equal(part.tables.entries[e].way,
							 whole.tables.entries[e].way);
		}
	}
}

static void broken_json_is_refused(void **state)
{
	expect("tables.json", "\"tables\"", "\"table\"", "has no \"tables\"");
	expect("tables.json", "\"7\": 1}", "\"70\": 1}", "'70' is no node's id");
	expect("tables.json", "\"7\": 1}", "\"7\": -1}", "the port from 3 to 7 is no whole number");
	expect("tables.json", "\"7\": 1}", "\"7\": \"1\"}",
	       "the port from 3 to 7 is no whole number");
	expect("tables.json", "\"lanes\": {}", "\"lanes\": {\"0\": {\"6\": 15}}", "from 0 to 14");
	expect("tables.json", "\"lanes\": {}", "\"lanes\": []", "\"lanes\" is no object");
	expect("tables.json", "}}}", "}}", "bad JSON");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_form_reads_alike_as_saved_or_pasted),
		cmocka_unit_test(a_port_guid_outweighs_its_lid),
		cmocka_unit_test(what_is_no_unicast_entry_is_passed_over),
		cmocka_unit_test(a_broken_dump_is_refused),
		cmocka_unit_test(a_dump_that_is_cut_off_gives_no_wrong_port),
		cmocka_unit_test(broken_json_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
