// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Reads a family and its parameters, and finds the nearest that can be built. */
#include <string.h>

#include "blueprint.h"

/* Wider than any gap between prime powers that is within the limits. */
#define NEAR 64

static const struct family *const families[] = {
	&family_ring,	   &family_line,	   &family_star,
	&family_clique,	   &family_torus,	   &family_mesh,
	&family_hypercube, &family_hyperx,	   &family_kary_tree,
	&family_fat_tree,  &family_clos,	   &family_rail,
	&family_dragonfly, &family_dragonfly_plus, &family_slimfly,
	&family_jellyfish, &family_cube_mesh,	   &family_complete_bipartite,
};

char *gen_describe_families(void)
{
	GString *text = g_string_new(NULL);

	for (size_t i = 0; i < ARRAY_SIZE(families); i++) {
		g_autofree char *usage = g_strjoin(" ", families[i]->name, families[i]->usage,
						   NULL);

		g_string_append_printf(text, "  %-27s %s\n", usage, families[i]->summary);
	}
	return g_string_free(text, FALSE);
}

char *spec_text(const struct spec *spec)
{
	GString *text = g_string_new(spec->family->name);
	bool dims = spec->family->max_count == MAX_DIMS;

	for (uint32_t i = 0; i < spec->count; i++)
		g_string_append_printf(text, "%c%u", i && dims ? 'x' : ' ', spec->values[i]);
	return g_string_free(text, FALSE);
}

bool spec_has_value_below(const struct spec *spec, uint32_t least)
{
	for (uint32_t i = 0; i < spec->count; i++)
		if (spec->values[i] < least)
			return true;
	return false;
}

struct outline spec_outline(const struct spec *spec, const struct gen_options *how)
{
	struct outline outline = spec->family->outline(spec);

	if (how->set_hosts)
		outline.hosts = how->hosts;
	outline.links *= how->width ?: 1;
	return outline;
}

bool spec_fits(const struct spec *spec, const struct gen_options *how)
{
	struct outline outline = spec_outline(spec, how);
	double hosts = outline.leaves * outline.hosts;

	return outline.nodes + hosts <= ACCTOPO_MAX_NODES &&
	       outline.links + hosts <= ACCTOPO_MAX_LINKS;
}

static bool is_valid(const struct spec *spec, const struct gen_options *how)
{
	return !spec->family->flaw(spec) && spec_fits(spec, how);
}

/* Move one value up or down to the next that is valid, if there is one near. */
static bool step(struct spec *spec, const struct gen_options *how, uint32_t index, int direction)
{
	struct spec next = *spec;

	for (int i = 0; i < NEAR && (next.values[index] || direction > 0); i++) {
		next.values[index] += direction;
		if (is_valid(&next, how)) {
			*spec = next;
			return true;
		}
	}
	return false;
}

/* Shrink the largest value until the whole is valid, then give back what can be. */
static bool shrink(struct spec *spec, const struct gen_options *how)
{
	const struct spec wanted = *spec;

	while (!is_valid(spec, how)) {
		uint32_t *largest = &spec->values[0];

		for (uint32_t i = 1; i < spec->count; i++)
			if (spec->values[i] > *largest)
				largest = &spec->values[i];
		if (!*largest)
			return false;
		*largest -= 1 + *largest / 1024;
	}
	for (uint32_t i = 0; i < spec->count; i++)
		for (struct spec next = *spec;
		     step(&next, how, i, 1) && next.values[i] <= wanted.values[i];)
			*spec = next;
	return true;
}

static char *advise(const struct spec *spec, const struct gen_options *how)
{
	g_autofree char *lower = NULL, *higher = NULL;
	struct spec other;

	for (uint32_t i = spec->count; i-- && !lower && !higher && spec_fits(spec, how);) {
		other = *spec;
		if (step(&other, how, i, -1))
			lower = spec_text(&other);
		other = *spec;
		if (step(&other, how, i, 1))
			higher = spec_text(&other);
	}
	other = *spec;
	if (!lower && !higher && shrink(&other, how))
		lower = spec_text(&other);

	if (lower && higher)
		return g_strdup_printf("the nearest are '%s' and '%s'", lower, higher);
	if (lower || higher)
		return g_strdup_printf("the nearest is '%s'", lower ?: higher);
	return g_strdup_printf("try '%s %s'%s", spec->family->name, spec->family->example,
			       how->set_hosts && !spec_fits(spec, how) ? " with fewer hosts" : "");
}

static int check(const struct spec *spec, const struct gen_options *how)
{
	const char *flaw = spec->family->flaw(spec);
	g_autofree char *text = NULL, *advice = NULL;

	if (!flaw && how->hosts && !spec->family->outline(spec).leaves)
		return acctopo_fail(-EINVAL, "%s has its own endpoints and takes no hosts",
				    spec->family->name);
	if (!flaw && spec_fits(spec, how))
		return 0;
	text = spec_text(spec);
	advice = advise(spec, how);
	if (flaw)
		return acctopo_fail(-EINVAL, "%s: %s; %s", text, flaw, advice);
	return acctopo_fail(-ENOSPC, "%s is past the limit of %u nodes and %u links; %s", text,
			    ACCTOPO_MAX_NODES, ACCTOPO_MAX_LINKS, advice);
}

static bool parse_values(const char *text, struct spec *spec)
{
	g_auto(GStrv) words = g_strsplit_set(text, " x", -1);

	for (char **word = words; *word; word++) {
		guint64 value;

		if (spec->count == spec->family->max_count ||
		    !g_ascii_string_to_unsigned(*word, 10, 0, INT32_MAX, &value, NULL))
			return false;
		spec->values[spec->count++] = value;
	}
	return spec->count >= spec->family->min_count;
}

int spec_parse(const char *text, const struct gen_options *how, struct spec *spec)
{
	size_t length = strcspn(text, " ");

	*spec = (struct spec){};
	for (size_t i = 0; i < ARRAY_SIZE(families); i++)
		if (strlen(families[i]->name) == length &&
		    !strncmp(text, families[i]->name, length))
			spec->family = families[i];
	if (!spec->family)
		return acctopo_fail(-EINVAL, "no family '%.*s'; 'acctopo gen --help' lists them",
				    (int)MIN(length, ACCTOPO_MAX_NAME), text);
	if (!parse_values(text + length + !!text[length], spec))
		return acctopo_fail(-EINVAL, "%s takes %s, in whole numbers; try '%s %s'",
				    spec->family->name, spec->family->usage, spec->family->name,
				    spec->family->example);
	return check(spec, how);
}
