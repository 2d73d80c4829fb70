// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Sums a fabric up in one line, so that a test can state all of it. */
#include <string.h>

#include "folder.h"
#include "parsed.h"

static GString *warnings;

char *fixture(const char *path)
{
	g_autofree char *full = g_build_filename("tools/testing/fixtures", path, NULL);
	char *text = NULL;

	if (!g_file_get_contents(full, &text, NULL, NULL))
		fail_msg("cannot read %s; run this from the top of the source tree", full);
	return text;
}

char *replaced(const char *text, const char *old, const char *new)
{
	g_auto(GStrv) parts = g_strsplit(text, old, -1);

	assert_true(g_strv_length(parts) > 1);
	return g_strjoinv(new, parts);
}

static void note_warning(const char *message)
{
	g_string_append_printf(warnings, " | warning: %s", message);
}

static void put_if(GString *out, const char *sign, uint64_t value)
{
	if (value)
		g_string_append_printf(out, *sign == '#' ? "%s%jx" : "%s%ju", sign,
				       (uintmax_t)value);
}

static void put_node(GString *out, const struct acctopo_node *node)
{
	g_string_append_printf(out, " %u", node->id);
	if (node->name[0])
		g_string_append_printf(out, "='%s'", node->name);
	if (node->flags & ACCTOPO_STATED_KIND)
		g_string_append_printf(out, "/%c", *acctopo_kind_name(node->kind));
	put_if(out, "#", node->hwid);
	if (node->host[0])
		g_string_append_printf(out, "^%s", node->host);
}

static void put_end(GString *out, char sign, uint32_t node, uint32_t port)
{
	g_string_append_printf(out, "%c%u", sign, node);
	if (port != ACCTOPO_NO_PORT)
		g_string_append_printf(out, "@%u", port);
}

static void put_links(GString *out, const struct acctopo_fabric *fabric)
{
	for (uint32_t i = 0; i < fabric->num_links; i++) {
		const struct acctopo_link *link = &fabric->links[i];

		if (i + 1 < fabric->num_links && link[1].id.ordinal == link->id.ordinal + 1)
			continue;
		put_end(out, ' ', link->id.a, link->id.a_port);
		put_end(out, '-', link->id.b, link->id.b_port);
		put_if(out, "x", link->id.ordinal ? link->id.ordinal + 1 : 0);
		put_if(out, ":", link->mbps);
		put_if(out, "~", link->latency_ns);
		g_string_append(out, link->state == ACCTOPO_LINK_DOWN ? "!" : "");
	}
}

static void put_fabric(GString *out, const struct acctopo_fabric *fabric)
{
	for (uint32_t i = 0; i < fabric->num_nodes; i++)
		put_node(out, &fabric->nodes[i]);
	g_string_append(out, fabric->num_ports ? " |" : "");
	for (uint32_t i = 0; i < fabric->num_ports; i++) {
		put_end(out, ' ', fabric->ports[i].node, fabric->ports[i].number);
		put_if(out, "#", fabric->ports[i].hwid);
		put_if(out, ",", fabric->ports[i].address);
	}
	g_string_append(out, fabric->num_links ? " |" : "");
	put_links(out, fabric);
}

char *parsed(const char *text)
{
	g_autoptr(GString) noted = g_string_new(NULL), out = g_string_new(NULL);
	struct acctopo_fabric *fabric;
	int err;

	warnings = noted;
	if (g_str_has_prefix(text, "@ "))
		err = folder_read(text, note_warning, &fabric);
	else
		err = format_parse("in", text, strlen(text), NULL, note_warning, &fabric);
	if (err) {
		assert_null(fabric);
		assert_string_equal(noted->str, "");
		return g_strconcat("error: ", acctopo_error(), NULL);
	}
	put_fabric(out, fabric);
	acctopo_fabric_free(fabric);
	return g_strconcat(out->str + 1, noted->str, NULL);
}

static void check(bool fits, const char *text, const char *got, const char *expected)
{
	if (!fits)
		fail_msg("got %s\nexpected %s\nof\n%s", got, expected, text);
}

void assert_reads(const char *text, const char *expected)
{
	g_autofree char *got = parsed(text);

	check(!strcmp(got, expected), text, got, expected);
}

void assert_refused(const char *text, const char *expected)
{
	g_autofree char *got = parsed(text);

	check(g_str_has_prefix(got, "error: ") && strstr(got, expected), text, got, expected);
}

void assert_warned(const char *text, const char *expected)
{
	g_autofree char *got = parsed(text);

	check(strstr(got, " | warning: ") && strstr(got, expected), text, got, expected);
}
