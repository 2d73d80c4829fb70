// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Finds ways between nodes by searching from both ends. */
#include "paths.h"

static void sweep_init(struct sweep *sweep, uint32_t num_nodes)
{
	sweep->hops = g_new(uint32_t, num_nodes + 1);
	sweep->latency = g_new(int64_t, num_nodes + 1);
	sweep->order = g_new(uint32_t, num_nodes + 1);
	for (uint32_t v = 0; v < num_nodes; v++)
		sweep->hops[v] = NET_NONE;
}

static void sweep_free(struct sweep *sweep)
{
	g_free(sweep->hops);
	g_free(sweep->latency);
	g_free(sweep->order);
}

static void sweep_start(struct sweep *sweep, uint32_t v)
{
	while (sweep->reached)
		sweep->hops[sweep->order[--sweep->reached]] = NET_NONE;
	sweep->order[sweep->reached++] = v;
	sweep->hops[v] = 0;
	sweep->latency[v] = 0;
	sweep->level = 0;
	sweep->depth = 0;
}

static bool passes(const struct paths *paths, const struct sweep *sweep, uint32_t v)
{
	return paths->forwards[v] || !sweep->hops[v];
}

/* Unless @toward is NULL, take only the steps that lead nearer to its start. */
static void sweep_from(struct paths *paths, struct sweep *sweep, uint32_t v,
		       const struct sweep *toward)
{
	const struct net *net = paths->net;

	paths->work += net_degree(net, v);
	net_for_each_arc(arc, net, v) {
		int64_t latency = sweep->latency[v] + paths->latency[arc];
		uint32_t w = net->to[arc];

		if (toward && toward->hops[w] != toward->hops[v] - 1)
			continue;
		if (sweep->hops[w] == NET_NONE) {
			sweep->hops[w] = sweep->depth;
			sweep->latency[w] = latency;
			sweep->order[sweep->reached++] = w;
		} else if (sweep->hops[w] == sweep->depth && latency < sweep->latency[w]) {
			sweep->latency[w] = latency;
		}
	}
}

static bool sweep_advance(struct paths *paths, struct sweep *sweep, const struct sweep *toward)
{
	uint32_t first = sweep->level;

	sweep->level = sweep->reached;
	sweep->depth++;
	for (uint32_t i = first; i < sweep->level; i++) {
		uint32_t v = sweep->order[i];

		if (passes(paths, sweep, v) && (!toward || toward->hops[v] != NET_NONE))
			sweep_from(paths, sweep, v, toward);
	}
	return sweep->level < sweep->reached;
}

void paths_start(struct paths *paths, uint32_t v)
{
	sweep_start(&paths->sweep, v);
}

bool paths_advance(struct paths *paths)
{
	return sweep_advance(paths, &paths->sweep, NULL);
}

/* Mark as @seen the switches that @v is cabled to, and as central if they reach @endpoints. */
static bool explore_plane(struct paths *paths, uint32_t v, uint32_t endpoints, bool *seen)
{
	const struct sweep *sweep = &paths->sweep;

	paths_start(paths, v);
	while (paths_advance(paths))
		;
	for (uint32_t i = 0; i < sweep->reached; i++)
		endpoints -= !paths->forwards[sweep->order[i]];
	for (uint32_t i = 0; i < sweep->reached; i++) {
		seen[sweep->order[i]] = true;
		paths->central[sweep->order[i]] = !endpoints && paths->forwards[sweep->order[i]];
	}
	return !endpoints;
}

/* Let the endpoints of a component forward unless one plane of its switches reaches them all. */
static void find_forwarders(struct paths *paths)
{
	const struct net *net = paths->net;
	g_autofree uint32_t *endpoints = g_new0(uint32_t, paths->num_components + 1);
	g_autofree bool *switched = g_new0(bool, paths->num_components + 1);
	g_autofree bool *seen = g_new0(bool, net->num_nodes + 1);

	for (uint32_t v = 0; v < net->num_nodes; v++) {
		paths->forwards[v] = !net_is_endpoint(net, v);
		endpoints[paths->component[v]] += net_is_endpoint(net, v);
	}
	for (uint32_t v = 0; v < net->num_nodes; v++) {
		uint32_t c = paths->component[v];

		if (net_is_switch(net, v) && !seen[v])
			switched[c] |= explore_plane(paths, v, endpoints[c], seen);
	}
	for (uint32_t v = 0; v < net->num_nodes; v++)
		if (!switched[paths->component[v]])
			paths->forwards[v] = paths->central[v] = true;
}

static void find_worst_stated(const struct net *net, uint32_t *mbps, uint32_t *latency_ns)
{
	*mbps = 0;
	*latency_ns = 0;
	for (uint32_t arc = 0; arc < net->num_arcs; arc++) {
		*latency_ns = MAX(*latency_ns, net->bundles[arc].latency_ns);
		for (uint32_t i = 0; i < net->bundles[arc].count; i++) {
			uint32_t stated = net_link(net, arc, i)->mbps;

			if (stated && (!*mbps || stated < *mbps))
				*mbps = stated;
		}
	}
}

static void weigh_arc(struct paths *paths, uint32_t arc, uint32_t mbps, uint32_t latency_ns)
{
	const struct bundle *bundle = &paths->net->bundles[arc];
	bool once = arc < bundle->reverse;

	paths->mbps[arc] = 0;
	for (uint32_t i = 0; i < bundle->count; i++) {
		const struct acctopo_link *link = net_link(paths->net, arc, i);

		paths->mbps[arc] += link->mbps ?: mbps;
		paths->num_links += once;
		paths->without_mbps += once && !link->mbps;
		paths->without_latency += once && !bundle->latency_ns;
	}
	paths->latency[arc] = bundle->latency_ns ?: latency_ns;
	paths->least_latency = MIN(paths->least_latency, paths->latency[arc]);
	paths->most_latency = MAX(paths->most_latency, paths->latency[arc]);
}

struct paths *paths_new(const struct net *net, uint32_t mbps, uint32_t latency_ns)
{
	struct paths *paths = g_new0(struct paths, 1);
	uint32_t worst_mbps, worst_latency;

	paths->net = net;
	paths->component = g_new(uint32_t, net->num_nodes + 1);
	paths->num_components = net_components(net, paths->component);
	paths->forwards = g_new(bool, net->num_nodes + 1);
	paths->central = g_new0(bool, net->num_nodes + 1);
	paths->mbps = g_new(uint64_t, net->num_arcs + 1);
	paths->latency = g_new(uint32_t, net->num_arcs + 1);
	paths->least_latency = UINT32_MAX;
	paths->shares = g_array_new(FALSE, FALSE, sizeof(struct share));
	paths->flow = g_new0(double, net->num_nodes + 1);
	sweep_init(&paths->sweep, net->num_nodes);
	sweep_init(&paths->back, net->num_nodes);

	find_worst_stated(net, &worst_mbps, &worst_latency);
	for (uint32_t arc = 0; arc < net->num_arcs; arc++)
		weigh_arc(paths, arc, mbps ?: MAX(worst_mbps, 1),
			  latency_ns ?: MAX(worst_latency, 1));
	find_forwarders(paths);
	return paths;
}

void paths_free(struct paths *paths)
{
	g_free(paths->component);
	g_free(paths->forwards);
	g_free(paths->central);
	g_free(paths->mbps);
	g_free(paths->latency);
	g_free(paths->flow);
	g_array_unref(paths->shares);
	sweep_free(&paths->sweep);
	sweep_free(&paths->back);
	g_free(paths);
}

uint32_t paths_access(const struct paths *paths, uint32_t v)
{
	const struct net *net = paths->net;

	if (net_is_endpoint(net, v) && net_degree(net, v) == 1 &&
	    net_is_switch(net, net->to[net->first[v]]))
		return net->first[v];
	return NET_NONE;
}

/* Widen the two sweeps until they touch. Returns the latency, or @limit if that is less. */
static int64_t meet(struct paths *paths, uint32_t from, uint32_t to, int64_t limit)
{
	struct sweep *out = &paths->sweep, *back = &paths->back;
	int64_t least = INT64_MAX;

	sweep_start(out, from);
	sweep_start(back, to);
	while (least == INT64_MAX) {
		bool forth = out->reached - out->level <= back->reached - back->level;
		struct sweep *near = forth ? out : back, *far = forth ? back : out;

		if ((int64_t)(out->depth + back->depth + 1) * paths->least_latency >= limit)
			return limit;
		if (!sweep_advance(paths, near, NULL))
			g_assert_not_reached();
		for (uint32_t i = near->level; i < near->reached; i++) {
			uint32_t v = near->order[i];

			if (far->hops[v] != NET_NONE && passes(paths, far, v))
				least = MIN(least, near->latency[v] + far->latency[v]);
		}
	}
	return least;
}

int64_t paths_latency(struct paths *paths, uint32_t from, uint32_t to, int64_t limit)
{
	uint32_t arc = net_arc(paths->net, from, to);

	if (arc != NET_NONE)
		return paths->latency[arc];
	if (2 * (int64_t)paths->least_latency >= limit)
		return limit;
	return meet(paths, from, to, limit);
}

static bool leads_on(const struct paths *paths, uint32_t v, uint32_t arc)
{
	uint32_t w = paths->net->to[arc];

	return paths->back.hops[w] == paths->back.hops[v] - 1 && passes(paths, &paths->back, w);
}

static bool is_better_step(const struct paths *paths, uint32_t arc, uint32_t other)
{
	const int64_t *rest = paths->back.latency;
	const uint32_t *to = paths->net->to;

	return (compare(paths->latency[arc] + rest[to[arc]], paths->latency[other] + rest[to[other]]) ?:
			compare(paths->mbps[other], paths->mbps[arc])) < 0;
}

static void add_share(struct paths *paths, uint32_t arc, double part)
{
	struct share share = { arc, part };

	g_array_append_val(paths->shares, share);
}

static void send_on(struct paths *paths, uint32_t arc, double part)
{
	add_share(paths, arc, part);
	paths->flow[paths->net->to[arc]] += part;
}

static void pass_flow(struct paths *paths, uint32_t v)
{
	const struct net *net = paths->net;
	uint32_t best = NET_NONE;
	uint64_t switched = 0;

	paths->work += net_degree(net, v);
	net_for_each_arc(arc, net, v) {
		if (!leads_on(paths, v, arc))
			continue;
		if (net_is_switch(net, net->to[arc]))
			switched += paths->mbps[arc];
		else if (best == NET_NONE || is_better_step(paths, arc, best))
			best = arc;
	}
	if (switched) {
		net_for_each_arc(arc, net, v) {
			if (leads_on(paths, v, arc) && net_is_switch(net, net->to[arc]))
				send_on(paths, arc, paths->flow[v] * paths->mbps[arc] / switched);
		}
	} else {
		send_on(paths, best, paths->flow[v]);
	}
	paths->flow[v] = 0;
}

struct way paths_route(struct paths *paths, uint32_t from, uint32_t to)
{
	uint32_t arc = net_arc(paths->net, from, to);
	struct sweep *back = &paths->back;

	g_array_set_size(paths->shares, 0);
	if (from == to)
		return (struct way){};
	if (arc != NET_NONE) {
		add_share(paths, arc, 1);
		return (struct way){ 1, paths->latency[arc] };
	}

	meet(paths, from, to, INT64_MAX);
	while (back->hops[from] == NET_NONE)
		sweep_advance(paths, back, &paths->sweep);
	paths->flow[from] = 1;
	for (uint32_t i = back->reached; --i > 0;)
		if (paths->flow[back->order[i]])
			pass_flow(paths, back->order[i]);
	paths->flow[to] = 0;
	return (struct way){ back->hops[from], back->latency[from] };
}
