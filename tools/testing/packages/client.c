// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A program to be built against the installed library alone. */
#include <libacctopo.h>
#include <stdio.h>

int main(void)
{
	static const uint32_t square[][2] = { { 0, 1 }, { 1, 2 }, { 2, 3 }, { 3, 0 } };
	struct acctopo_analysis *analysis;

	if (acctopo_analyze(4, square, 4, &analysis))
		return 1;
	puts(acctopo_topology_name(analysis->components[0].topology));
	acctopo_analysis_free(analysis);
	return 0;
}
