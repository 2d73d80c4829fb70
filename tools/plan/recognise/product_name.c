// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The names that a product of prime factors goes by. */
#include "core.h"

static bool is_any(const struct factor *f)
{
	return true;
}

static bool is_bit(const struct factor *f)
{
	return f->size == 2;
}

static bool is_ring(const struct factor *f)
{
	return f->kind == FACTOR_RING || (f->kind == FACTOR_CLIQUE && f->size <= 3);
}

static bool is_line(const struct factor *f)
{
	return f->kind == FACTOR_LINE || is_bit(f);
}

static bool is_clique(const struct factor *f)
{
	return f->kind == FACTOR_CLIQUE;
}

static uint32_t count_dims(const struct recognition *r, bool (*is)(const struct factor *))
{
	uint32_t count = 0;

	for (uint32_t d = 0; d < r->num_dims; d++)
		count += is(&r->dims[d]);
	return count;
}

/* If all factors pass, name it by their sizes, with @fours pairs of 2 written as 4. */
static void name_sizes(struct recognition *r, const char *family, bool (*is)(const struct factor *),
		       uint32_t fours)
{
	g_autoptr(GString) text = g_string_new(NULL);
	json_auto_t *sizes = json_array();
	uint32_t d = 2 * fours;

	if (count_dims(r, is) < r->num_dims)
		return;
	while (d < r->num_dims || fours) {
		bool four = fours && (d == r->num_dims || r->dims[d].size >= 4);
		uint32_t size = four ? 4 : r->dims[d++].size;

		fours -= four;
		g_string_append_printf(text, "%s%u", text->len ? "x" : "", size);
		json_array_append_new(sizes, json_integer(size));
	}
	if (!r->title)
		json_object_set(r->parameters, "dims", sizes);
	recognition_name(r, family, "%s", text->str);
}

static const char *const factor_words[] = {
	[FACTOR_LINE] = "line",
	[FACTOR_RING] = "ring",
	[FACTOR_CLIQUE] = "clique",
};

static void name_mixed(struct recognition *r)
{
	g_autoptr(GString) text = g_string_new(NULL);
	json_t *factors = json_array();

	name_sizes(r, "product", is_any, 0);
	for (uint32_t d = 0; d < r->num_dims; d++) {
		g_string_append_printf(text, "%s%s", d ? " x " : "", factor_words[r->dims[d].kind]);
		json_array_append_new(factors, json_string(factor_words[r->dims[d].kind]));
	}
	json_object_set_new(r->parameters, "factors", factors);
	recognition_note(r, "its factors are %s", text->str);
}

static void name_single(struct recognition *r)
{
	const struct factor *f = &r->dims[0];

	recognition_name(r, factor_words[f->kind], "%u", f->size);
	recognition_set(r, "nodes", f->size);
	if (f->size == 2)
		recognition_name(r, family_line.name, "2");
	if (f->size == 3 && is_clique(f))
		recognition_name(r, family_ring.name, "3");
	else if (f->size <= 3)
		recognition_name(r, family_star.name, "%u", f->size);
}

void recognition_name_product(struct recognition *r)
{
	uint32_t bits = count_dims(r, is_bit);

	if (r->num_dims == 1) {
		name_single(r);
		return;
	}
	if (bits == 2 && r->num_dims == 2) {
		recognition_name(r, family_ring.name, "4");
		recognition_set(r, "nodes", 4);
	}
	if (bits == r->num_dims) {
		json_t *sizes = json_array();

		recognition_name(r, family_hypercube.name, "%u", bits);
		recognition_set(r, "dimensions", bits);
		for (uint32_t d = 0; d < bits; d++)
			json_array_append_new(sizes, json_integer(2));
		json_object_set_new(r->parameters, "dims", sizes);
	}
	name_sizes(r, family_torus.name, is_ring, bits / 2);
	if (bits > 1 && bits < r->num_dims)
		name_sizes(r, family_torus.name, is_ring, 0);
	name_sizes(r, family_mesh.name, is_line, 0);
	name_sizes(r, family_hyperx.name, is_clique, 0);
	if (!r->title)
		name_mixed(r);
}
