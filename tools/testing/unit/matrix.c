// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A matrix is read the same however a spreadsheet saved it, or refused with the cause. */
#include <string.h>

#include "plan/matrix/matrix.h"
#include "testing/support/parsed.h"

#define BARE "0 1.5 2000 3 0 4 5 6 0"
#define NAMED "a b c " BARE

static char *read_text(const char *text)
{
	g_autoptr(GString) input = g_string_new(text);
	struct matrix matrix __matrix_cleanup;
	GString *got = g_string_new(NULL);

	if (matrix_read("in", input, 4, &matrix)) {
		g_string_printf(got, "error: %s", acctopo_error());
		return g_string_free(got, FALSE);
	}
	for (char **name = matrix.names; name && *name; name++)
		g_string_append_printf(got, "%s ", *name);
	for (uint32_t i = 0; i < matrix.size * matrix.size; i++)
		g_string_append_printf(got, "%g ", matrix.cells[i]);
	return g_strchomp(g_string_free(got, FALSE));
}

static void expect(const char *text, const char *expected)
{
	g_autofree char *got = read_text(text);

	if (strcmp(got, expected))
		fail_msg("'%s' gives '%s'", text, got);
}

static void refused(const char *text, const char *expected)
{
	g_autofree char *got = read_text(text);

	if (!g_str_has_prefix(got, "error: ") || !strstr(got, expected))
		fail_msg("'%s' gives '%s'", text, got);
}

static void any_separator_and_decimal_mark_will_do(void **state)
{
	expect("0,1.5,2000\n3,0,4\n5,6,0\n", BARE);
	expect("0,1\n5,0\n", "0 1 5 0");
	expect("0;1,5\n2,5;0\n", "0 1.5 2.5 0");
	expect("0;1,5;2.000\r\n3;0;4\r\n5;6;0", BARE);
	expect("0;1,5;2 000\n3;0;4\n5;6;0", BARE);
	expect("0\t1.5\t2,000\n3\t0\t4\n5\t6\t0\n", BARE);
	expect("  0  1.5 2e3\n  3  0   4\n  5  6   0\n", BARE);
	expect("\"0\",\"1,5\",\"2,0E+03\"\n3,0,4\n5,6,0\n", BARE);
	expect("0, 1.5, \"2,000.00\",\n3, 0, 4,\n5, 6, 0,\n", BARE);
	expect("| |a|b|c|\n|-|-|-|-|\n|a|0|1.5|2000|\n|b|3|0|4|\n|c|5|6|0|\n", NAMED);
}

static void names_may_be_on_either_side_or_both(void **state)
{
	expect(",a,b,c\na,0,1.5,2000\nb,3,0,4\nc,5,6,0\n", NAMED);
	expect("from/to,A,B,C\na,0,1.5,2000\nb,3,0,4\nc,5,6,0\n", NAMED);
	expect("\ta\tb\tc\na\t0\t1.5\t2000\nb\t3\t0\t4\nc\t5\t6\t0\n", NAMED);
	expect("a,b,c\n0,1.5,2000\n3,0,4\n5,6,0\n", NAMED);
	expect("# a b c\n0 1.5 2000\n3 0 4\n5 6 0\n", NAMED);
	expect("a,0,1.5,2000\nb,3,0,4\nc,5,6,0\n", NAMED);
	expect(",c,a,b\na,2000,0,1.5\nb,4,3,0\nc,0,5,6\n", NAMED);
	expect(",7,8,9\n7,0,1.5,2000\n8,3,0,4\n9,5,6,0\n", "7 8 9 " BARE);
	expect("\"x, 1\",0,2\n\"y \"\"2\"\"\",3,0\n", "x, 1 y \"2\" 0 2 3 0");
}

static void what_stands_around_it_is_passed_over(void **state)
{
	expect("\xef\xbb\xbfTraffic in GB,,,\nExported,2025,,\n,,,\n,a,b,c\na,0,1.5,2000\n,,,\nb,3,0,4\nc,5,6,0\n\nSource: lab\n",
	       NAMED);
	expect("me@box:~$ cat d.csv\n0,1.5,2000\n# half\n3,0,4\n5,6,0\nme@box:~$ ", BARE);
	expect("sep=;\n;;;\n;0;1.5;2000\n;3;0;4\n;5;6;0\n", BARE);
}

static void the_diagonal_does_not_count(void **state)
{
	expect("9,1.5,2000\n3,9,4\n5,6,9\n", BARE);
	expect(",a,b,c\na,,1.5,2000\nb,3,,4\nc,5,6,\n", NAMED);
	expect("-,1.5,2000\n3,X,4\n5,6,-\n", BARE);
}

static void a_bad_cell_or_row_is_named(void **state)
{
	refused("0,1,2\n3,0\n5,6,0\n", "in:2: the row has 2 cells");
	refused("0,1,2\n3,0,4,7\n5,6,0\n", "in:2: the row has 4 cells");
	refused("0,1,2\n3,0,4\n", "not square: 2 rows of 3");
	refused(",a,b\na,0,-1\nb,3,0\n", "in:2: column 3: '-1' is negative");
	refused("0,1,2\n3,0,lots\n5,6,0\n", "in:2: column 3: 'lots' is not a number");
	refused("0,1,2\n3,0,nan\n5,6,0\n", "'nan' is not a number");
	refused("0,1,2\n3,0,1e999\n5,6,0\n", "'1e999' is outside the range");
	refused("0,,2\n3,0,4\n5,6,0\n", "in:1: column 2: '' is empty");
	refused("a,0,1,good\nb,3,0,good\n", "in:1: column 4: 'good' is not a number; put names");
	refused("0,0\n0,0\n", "it has no traffic");
	refused("hello\n", "it holds no matrix");
	refused("0,1,1,1,1\n1,0,1,1,1\n1,1,0,1,1\n1,1,1,0,1\n1,1,1,1,0\n", "limit of 4 rows");
}

static void what_is_ambiguous_is_not_guessed(void **state)
{
	refused("0;1.234\n2;0\n", "'1.234' could have decimals or thousands");
	refused("0;1.5\n2,5;0\n", "'2,5' has another decimal mark");
	refused(",a,b\na,0,1\nc,2,0\n", "the column 'b' has no row");
	refused("Src,Dst,Bytes\n0,1,9\n1,2,9\n2,0,9\n", "in:1: this heads a list of flows");
	refused("from,to,GB\na,b,9\nb,a,9\n", "in:1: this heads a list of flows");
	refused("a,0,1\nA,2,0\n", "the name 'A' comes twice");
	refused(",a,b,Total\na,0,1,1\nb,2,0,2\nTotal,2,1,3\n", "'Total' is no node");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_separator_and_decimal_mark_will_do),
		cmocka_unit_test(names_may_be_on_either_side_or_both),
		cmocka_unit_test(what_stands_around_it_is_passed_over),
		cmocka_unit_test(the_diagonal_does_not_count),
		cmocka_unit_test(a_bad_cell_or_row_is_named),
		cmocka_unit_test(what_is_ambiguous_is_not_guessed),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
