// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Measures a component, and words the figures. */
#include "figures.h"

struct parts parts_of(const struct net *net)
{
	struct parts parts = { net, .of = g_new(uint32_t, net->num_nodes + 1) };
	g_autofree uint32_t *next = NULL;

	parts.count = net_components(net, parts.of);
	parts.first = g_new0(uint32_t, parts.count + 1);
	parts.nodes = g_new(uint32_t, net->num_nodes + 1);
	for (uint32_t v = 0; v < net->num_nodes; v++)
		parts.first[parts.of[v] + 1]++;
	for (uint32_t i = 0; i < parts.count; i++)
		parts.first[i + 1] += parts.first[i];
	next = g_memdup2(parts.first, (parts.count + 1) * sizeof(*next));
	for (uint32_t v = 0; v < net->num_nodes; v++)
		parts.nodes[next[parts.of[v]]++] = v;
	return parts;
}

struct net *parts_net(const struct parts *parts, uint32_t i)
{
	return net_subnet(parts->whole, &parts->nodes[parts->first[i]],
			  parts->first[i + 1] - parts->first[i]);
}

void parts_clear(struct parts *parts)
{
	g_free(parts->of);
	g_free(parts->first);
	g_free(parts->nodes);
}

struct figures figures_of(const struct net *net, const uint8_t *hint, uint64_t effort)
{
	struct figures f = { net, 0, recognise(net) };

	for (uint32_t arc = 0; arc < net->num_arcs; arc++)
		f.links += net->bundles[arc].count;
	f.links /= 2;
	f.switches = measure_distances(net, net_is_switch, effort);
	f.endpoints = measure_distances(net, net_is_endpoint, effort);
	f.bisection = measure_bisection(net, f.recognition, hint, effort);
	return f;
}

void figures_clear(struct figures *figures)
{
	recognition_free(figures->recognition);
	bisection_clear(&figures->bisection);
}

json_t *bounds_json(struct bounds bounds)
{
	return json_pack("{sI,sI}", "lower", (json_int_t)bounds.lower, "upper",
			 (json_int_t)bounds.upper);
}

static json_t *distances_json(const struct distances *d)
{
	if (d->members < 2)
		return json_null();
	return json_pack("{so,sf,sb}", "diameter", bounds_json(d->diameter), "mean", d->mean,
			 "mean_is_estimate", d->sampled > 0);
}

static json_t *cut_json(const struct net *net, const struct cut *cut, bool with_side)
{
	json_t *json, *side;

	if (!cut->side)
		return json_null();
	json = bounds_json(cut->capacity);
	if (!with_side)
		return json;
	side = json_array();
	for (uint32_t v = 0; v < net->num_nodes; v++)
		if (cut->side[v] == cut->side[0])
			json_array_append_new(side, json_integer(net->nodes[v]->id));
	json_object_set_new(json, "side", side);
	return json;
}

json_t *figures_json(const struct figures *f, bool sides)
{
	json_t *bisection = cut_json(f->net, &f->bisection.links, sides);

	json_object_set_new(bisection, "over",
			    json_string(f->bisection.over_switches ? "switches" : "endpoints"));
	json_object_set_new(bisection, "mbps", cut_json(f->net, &f->bisection.mbps, sides));
	return json_pack("{si,si,si,sI,s{so,so},so}", "size", f->net->num_nodes, "switches",
			 f->switches.members, "endpoints", f->endpoints.members, "links",
			 (json_int_t)f->links, "distances", "switches",
			 distances_json(&f->switches), "endpoints", distances_json(&f->endpoints),
			 "bisection", bisection);
}

static __printf(1, 2) struct phrase phrase(const char *fmt, ...)
{
	struct phrase phrase;
	va_list args;

	va_start(args, fmt);
	g_vsnprintf(phrase.text, sizeof(phrase.text), fmt, args);
	va_end(args);
	return phrase;
}

struct phrase bounds_phrase(struct bounds b)
{
	if (b.lower == b.upper)
		return phrase("%ju", (uintmax_t)b.lower);
	return phrase("%ju to %ju", (uintmax_t)b.lower, (uintmax_t)b.upper);
}

struct phrase rate_phrase(struct bounds mbps)
{
	double scale = mbps.upper >= 1e6 ? 1e6 : mbps.upper >= 1e3 ? 1e3 : 1;
	const char *unit = scale == 1e6 ? "Tbit/s" : scale == 1e3 ? "Gbit/s" : "Mbit/s";

	if (mbps.lower == mbps.upper)
		return phrase("%.9g %s", mbps.lower / scale, unit);
	return phrase("%.9g to %.9g %s", mbps.lower / scale, mbps.upper / scale, unit);
}

struct phrase mean_phrase(const struct distances *d)
{
	return d->sampled ? phrase("about %.1f", d->mean) : phrase("%.2f", d->mean);
}
