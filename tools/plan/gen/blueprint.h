/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The wiring of a family without its hosts: what gen builds and inspect compares with. */
#ifndef ACCTOPO_PLAN_BLUEPRINT_H
#define ACCTOPO_PLAN_BLUEPRINT_H

#include "gen.h"

/* A fabric has at most 2^20 nodes, and each dimension or tier at least doubles them. */
#define MAX_DIMS 20

struct spec {
	const struct family *family;
	uint32_t count;
	uint32_t values[MAX_DIMS];
};

/* How big a blueprint would be. Doubles cannot overflow, and are exact within the limits. */
struct outline {
	double nodes;
	double links;
	/* The first nodes, which bear the hosts; and how many each, unless told otherwise. */
	double leaves;
	uint32_t hosts;
};

/* Consecutive nodes, named "leaf0", "leaf1", ... */
struct node_run {
	const char *prefix;
	enum acctopo_kind kind;
	uint32_t count;
};

struct blueprint {
	uint32_t num_nodes;
	/* With no runs, the nodes are switches if they bear hosts and else accelerators. */
	uint32_t num_runs;
	struct node_run runs[MAX_DIMS];
	/* uint32_t[2] for each link; parallel links repeat. */
	GArray *pairs;
	/* Unless 0, the hosts are the GPUs of machines that have one on each of so many leaves. */
	uint32_t rails;
	uint32_t seed;
};

struct family {
	const char *name;
	const char *usage;
	const char *summary;
	const char *example;
	uint32_t min_count;
	uint32_t max_count;
	/* Why these values are impossible, or NULL. */
	const char *(*flaw)(const struct spec *spec);
	struct outline (*outline)(const struct spec *spec);
	void (*build)(const struct spec *spec, struct blueprint *blueprint);
};

extern const struct family family_ring, family_line, family_star, family_clique;
extern const struct family family_torus, family_mesh, family_hypercube, family_hyperx;
extern const struct family family_kary_tree, family_fat_tree, family_clos, family_rail;
extern const struct family family_dragonfly, family_dragonfly_plus, family_slimfly;
extern const struct family family_jellyfish, family_cube_mesh, family_complete_bipartite;

/* As gen_fabric() takes it and refuses it. */
int spec_parse(const char *text, const struct gen_options *how, struct spec *spec);
/* "torus 4x4", to g_free(). */
char *spec_text(const struct spec *spec);
bool spec_has_value_below(const struct spec *spec, uint32_t least);
/* With the hosts and parallel links that @how asks for. */
struct outline spec_outline(const struct spec *spec, const struct gen_options *how);
/* Whether that is within the limits on nodes and links. */
bool spec_fits(const struct spec *spec, const struct gen_options *how);

void blueprint_init(struct blueprint *blueprint, uint32_t num_nodes);
void blueprint_build(struct blueprint *blueprint, const struct spec *spec, uint32_t seed);
void blueprint_clear(struct blueprint *blueprint);

#define __blueprint_cleanup __attribute__((__cleanup__(blueprint_clear)))

void blueprint_join(struct blueprint *blueprint, uint32_t a, uint32_t b);
void blueprint_name(struct blueprint *blueprint, const char *prefix, enum acctopo_kind kind,
		    uint32_t count);

enum factor_kind {
	FACTOR_LINE,
	FACTOR_RING,
	FACTOR_CLIQUE,
};

/* One dimension of a product. */
struct factor {
	enum factor_kind kind;
	uint32_t size;
};

/* Nodes are numbered by their coordinates, with the last running fastest. */
void blueprint_product(struct blueprint *blueprint, const struct factor *factors, uint32_t count);

/*
 * An extended generalised fat tree. A switch of tier t has up[t] parents, each of which has
 * down[t] children. Switches are numbered by tier, then by the subtree that is below them,
 * then by the plane that is above them.
 */
struct tree {
	uint32_t tiers;
	uint32_t down[MAX_DIMS];
	uint32_t up[MAX_DIMS];
};

void blueprint_tree(struct blueprint *blueprint, const struct tree *tree);

#endif
