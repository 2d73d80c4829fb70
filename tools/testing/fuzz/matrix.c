// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Fuzzes the matrix reader. What is read keeps the promises of matrix.h and is the same with
 * Windows' line ends, its numbers come back from plain CSV, and what is refused has a reason.
 */
#include <math.h>

#include "plan/matrix/matrix.h"

#define MAX_SIZE 8

int LLVMFuzzerTestOneInput(const char *data, size_t size);

static void expect_cells(const GString *text, const struct matrix *matrix)
{
	size_t bytes = sizeof(double) * matrix->size * matrix->size;
	struct matrix again __matrix_cleanup;

	if (matrix_read("again", text, MAX_SIZE, &again))
		g_error("%s\n%s", acctopo_error(), text->str);
	g_assert_cmpuint(again.size, ==, matrix->size);
	g_assert_cmpmem(again.cells, bytes, matrix->cells, bytes);
}

static void check(const struct matrix *matrix)
{
	g_autoptr(GString) plain = g_string_new(NULL);

	g_assert_true(matrix->size >= 2 && matrix->size <= MAX_SIZE);
	g_assert_true(matrix_busiest(matrix) > 0 && isfinite(matrix_busiest(matrix)));
	for (uint32_t a = 0; a < matrix->size; a++) {
		g_assert_true(matrix_at(matrix, a, a) == 0);
		g_assert_true(!matrix->names || *matrix->names[a]);
		for (uint32_t b = 0; b < matrix->size; b++) {
			g_assert_true(matrix_at(matrix, a, b) >= 0);
			if (matrix->names && a != b)
				g_assert_cmpstr(matrix->names[a], !=, matrix->names[b]);
			g_string_append_printf(plain, "%.17g%c", matrix_at(matrix, a, b),
					       b + 1 < matrix->size ? ',' : '\n');
		}
	}
	expect_cells(plain, matrix);
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
	g_autoptr(GString) text = g_string_new_len(data, size);
	struct matrix matrix __matrix_cleanup;

	acctopo_fail(0, "%s", "");
	if (matrix_read("input", text, MAX_SIZE, &matrix)) {
		g_assert_true(g_str_has_prefix(acctopo_error(), "input:"));
		return 0;
	}
	check(&matrix);
	g_string_replace(text, "\n", "\r\n", 0);
	expect_cells(text, &matrix);
	return 0;
}
