// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Sets up fabrics for routing. */
#include "formats/formats.h"
#include "routed.h"

static void check(int err)
{
	if (err)
		g_error("%s", acctopo_error());
}

struct routed routed_new(struct acctopo_fabric *fabric)
{
	struct routed routed = { fabric, network_new(fabric) };

	check(tables_init(&routed.tables, routed.network));
	return routed;
}

struct routed routed_generate(const char *text, const struct gen_options *how)
{
	struct acctopo_fabric *fabric;

	check(gen_fabric(text, how, &fabric));
	return routed_new(fabric);
}

struct routed routed_ring(void)
{
	struct acctopo_fabric *fabric;

	check(format_read("tools/testing/fixtures/subnet/ring.txt", NULL, NULL, &fabric));
	return routed_new(fabric);
}

void routed_clear(struct routed *routed)
{
	tables_clear(&routed->tables);
	network_free(routed->network);
	acctopo_fabric_free(routed->fabric);
}
