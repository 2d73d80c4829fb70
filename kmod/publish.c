// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Publishes each change soon, within a share of one CPU, and narrows diameters after. */
#include <linux/err.h>
#include <linux/ktime.h>

#include "fabric.h"
#include "sysfs.h"
#include "trace.h"

/* Each work runs for one part in PACE of the time, once a rest's credit is used up. */
#define PACE 4
#define PACE_CREDIT_NS (NSEC_PER_SEC / 2)
#define PACE_MIN_RUN_NS (NSEC_PER_MSEC / 2)
#define RETRY_NS (NSEC_PER_SEC / 10)
/* Components up to this size have a budget of their own, which a large one cannot use up. */
#define SMALL 2048

enum {
	DIRTY,
	PUBLISHING,
};

static struct workqueue_struct *acctopo_wq;

static void count(struct acctopo_fabric *fabric, enum acctopo_counter counter, u64 amount)
{
	atomic64_add(amount, &fabric->publisher.counters[counter]);
}

/* Queueing does not move a timer that is set, so news cannot postpone the work. */
static void pace_queue(struct acctopo_paced_work *paced)
{
	queue_delayed_work(acctopo_wq, &paced->work, 0);
}

/* Whether the work may run now. If not, it is called again when it may. */
static bool pace_allows(struct acctopo_paced_work *paced)
{
	u64 now = ktime_get_ns();

	if (now >= paced->due_ns)
		return true;
	queue_delayed_work(acctopo_wq, &paced->work, nsecs_to_jiffies(paced->due_ns - now) + 1);
	return false;
}

static void pace_charge(struct acctopo_fabric *fabric, struct acctopo_paced_work *paced, u64 start,
			int err)
{
	u64 now = ktime_get_ns(), run = now - start;

	count(fabric, ACCTOPO_COUNT_WORKER_NS, run);
	paced->due_ns = max_t(s64, paced->due_ns, start - PACE_CREDIT_NS) +
			PACE * max_t(u64, run, PACE_MIN_RUN_NS);
	if (err == -ENOMEM) {
		count(fabric, ACCTOPO_COUNT_RETRIES, 1);
		paced->due_ns = max_t(u64, paced->due_ns, now + RETRY_NS);
		pace_queue(paced);
	}
}

void acctopo_publish_soon(struct acctopo_fabric *fabric)
{
	if (!test_and_set_bit(DIRTY, &fabric->publisher.flags))
		pace_queue(&fabric->publisher.publish);
}

struct acctopo_snapshot *acctopo_publish_get(struct acctopo_fabric *fabric)
{
	struct acctopo_publisher *publisher = &fabric->publisher;
	struct acctopo_snapshot *snapshot;

	spin_lock(&publisher->lock);
	snapshot = publisher->snapshot;
	if (snapshot)
		kref_get(&snapshot->ref);
	spin_unlock(&publisher->lock);
	return snapshot;
}

bool acctopo_publish_is_pending(struct acctopo_fabric *fabric)
{
	struct acctopo_publisher *publisher = &fabric->publisher;
	bool pending;

	spin_lock(&publisher->lock);
	pending = READ_ONCE(publisher->flags) ||
		  (publisher->snapshot && !READ_ONCE(publisher->snapshot->settled));
	spin_unlock(&publisher->lock);
	return pending;
}

static struct acctopo_snapshot *replace_snapshot(struct acctopo_publisher *publisher,
						 struct acctopo_snapshot *snapshot)
{
	spin_lock(&publisher->lock);
	swap(publisher->snapshot, snapshot);
	spin_unlock(&publisher->lock);
	return snapshot;
}

struct search {
	struct acctopo_budget budget;
	struct acctopo_fabric *fabric;
	const struct acctopo_snapshot *snapshot;
	u32 index;
};

static bool stop_if_dead(struct acctopo_budget *budget)
{
	return acctopo_fabric_is_dead(container_of(budget, struct search, budget)->fabric);
}

/* News from elsewhere in the fabric does not stop a search; its answer still holds. */
static bool stop_if_pointless(struct acctopo_budget *budget)
{
	struct search *search = container_of(budget, struct search, budget);
	const struct acctopo_snapshot *ours = search->snapshot;
	struct acctopo_snapshot *now = acctopo_publish_get(search->fabric);
	int index = acctopo_snapshot_find(now, acctopo_snapshot_component(ours, search->index).id);
	bool changed = index < 0 || now->diameters[index] != ours->diameters[search->index];

	acctopo_snapshot_put(now);
	return changed || acctopo_snapshot_is_exact(ours, search->index) || stop_if_dead(budget);
}

static bool needs_search(const struct acctopo_snapshot *snapshot, u32 index)
{
	return !acctopo_snapshot_is_exact(snapshot, index) &&
	       !READ_ONCE(snapshot->diameters[index]->spent);
}

static bool settle(struct acctopo_snapshot *snapshot)
{
	for (u32 i = 0; i < snapshot->counts.components; i++)
		if (needs_search(snapshot, i))
			return false;
	WRITE_ONCE(snapshot->settled, true);
	return true;
}

static int search_component(struct search *search, u32 index)
{
	u64 spent = search->budget.spent;
	int err;

	search->index = index;
	err = acctopo_snapshot_narrow(search->snapshot, index, &search->budget);
	count(search->fabric, ACCTOPO_COUNT_SEARCHES, 1);
	count(search->fabric, ACCTOPO_COUNT_SEARCH_VISITS, search->budget.spent - spent);
	cond_resched();
	return err;
}

/* Spend a budget on the components that are new, which no other snapshot holds. */
static void narrow_quickly(struct search *search, bool small)
{
	const struct acctopo_snapshot *snapshot = search->snapshot;
	int err = 0;

	search->budget.left = small ? ACCTOPO_BUDGET_QUICK : ACCTOPO_BUDGET_BRIEF;
	for (u32 i = 0; i < snapshot->counts.components && !err; i++)
		if ((snapshot->graph.components[i].size <= SMALL) == small &&
		    needs_search(snapshot, i) && refcount_read(&snapshot->diameters[i]->ref) == 1)
			err = search_component(search, i);
}

/* Each component has the long budget once. One that changes meanwhile is left to the next run. */
static int narrow_fully(struct acctopo_fabric *fabric, struct acctopo_snapshot *snapshot)
{
	struct search search = {
		.budget.stop = stop_if_pointless,
		.fabric = fabric,
		.snapshot = snapshot,
	};

	for (u32 i = 0; i < snapshot->counts.components && !acctopo_fabric_is_dead(fabric); i++) {
		int err;

		if (!needs_search(snapshot, i))
			continue;
		search.budget.left = ACCTOPO_BUDGET_LONG;
		err = search_component(&search, i);
		if (err == -ETIME)
			WRITE_ONCE(snapshot->diameters[i]->spent, true);
		else if (err == -ENOMEM)
			return err;
	}
	return 0;
}

static void narrow_work(struct work_struct *work)
{
	struct acctopo_fabric *fabric = container_of(work, struct acctopo_fabric,
						     publisher.narrow.work.work);
	struct acctopo_snapshot *snapshot = acctopo_publish_get(fabric);
	u64 start = ktime_get_ns();

	if (!settle(snapshot) && pace_allows(&fabric->publisher.narrow)) {
		pace_charge(fabric, &fabric->publisher.narrow, start,
			    narrow_fully(fabric, snapshot));
		settle(snapshot);
	}
	acctopo_snapshot_put(snapshot);
	acctopo_sysfs_notify(fabric, "pending");
	wake_up_all(&fabric->wait);
}

/*
 * Make @snapshot current, or drop it. While sysfs is part old and part new it shows no
 * generation, so what lies between two equal readings is of that generation.
 */
static int show(struct acctopo_fabric *fabric, struct acctopo_snapshot *snapshot)
{
	struct acctopo_publisher *publisher = &fabric->publisher;
	struct acctopo_snapshot *unwanted = snapshot;
	int err;

	atomic64_xchg(&publisher->shown, 0);
	err = acctopo_sysfs_add_components(fabric, &snapshot->listing);
	if (!err) {
		unwanted = replace_snapshot(publisher, snapshot);
		acctopo_events_record(fabric, unwanted, snapshot);
	}
	acctopo_sysfs_prune_components(fabric, &publisher->snapshot->listing);
	atomic64_set_release(&publisher->shown, publisher->snapshot->generation);

	if (!err) {
		count(fabric, ACCTOPO_COUNT_PUBLICATIONS, 1);
		trace_acctopo_publish(fabric->name, snapshot->generation, &snapshot->counts);
		acctopo_sysfs_notify(fabric, "generation");
		if (!snapshot->settled)
			pace_queue(&publisher->narrow);
	}
	wake_up_all(&fabric->wait);
	acctopo_snapshot_put(unwanted);
	return err;
}

static int publish(struct acctopo_fabric *fabric, const struct acctopo_state *state, u64 generation)
{
	struct search search = { .budget.stop = stop_if_dead, .fabric = fabric };
	const struct acctopo_snapshot *previous = fabric->publisher.snapshot;
	struct acctopo_snapshot *snapshot;

	if (generation == previous->generation)
		return 0;
	snapshot = acctopo_snapshot_new(state, generation, previous, &search.budget);
	if (IS_ERR(snapshot))
		return PTR_ERR(snapshot);
	search.snapshot = snapshot;
	narrow_quickly(&search, true);
	narrow_quickly(&search, false);
	settle(snapshot);
	return show(fabric, snapshot);
}

static void publish_work(struct work_struct *work)
{
	struct acctopo_fabric *fabric = container_of(work, struct acctopo_fabric,
						     publisher.publish.work.work);
	struct acctopo_publisher *publisher = &fabric->publisher;
	struct acctopo_state state;
	u64 start, generation;
	int err;

	if (!pace_allows(&publisher->publish))
		return;

	mutex_lock(&fabric->lock);
	start = ktime_get_ns();
	err = acctopo_fabric_begin(fabric, &state);
	generation = fabric->generation;
	if (!err) {
		fabric->generation_taken = true;
		/* Fully ordered: a report that came too late is seen here, or finds DIRTY clear. */
		xchg(&publisher->flags, BIT(PUBLISHING));
		if (!llist_empty(&fabric->reports))
			acctopo_publish_soon(fabric);
	}
	mutex_unlock(&fabric->lock);

	if (!err) {
		err = publish(fabric, &state, generation);
		acctopo_state_release(&state);
	}
	if (err)
		set_bit(DIRTY, &publisher->flags);
	pace_charge(fabric, &publisher->publish, start, err);
	clear_bit_unlock(PUBLISHING, &publisher->flags);
	acctopo_sysfs_notify(fabric, "pending");
	wake_up_all(&fabric->wait);
}

int acctopo_publish_init(struct acctopo_fabric *fabric)
{
	struct acctopo_publisher *publisher = &fabric->publisher;
	struct acctopo_budget budget = {};
	struct acctopo_snapshot *snapshot;

	snapshot = acctopo_snapshot_new(&fabric->state, fabric->generation, NULL, &budget);
	if (IS_ERR(snapshot))
		return PTR_ERR(snapshot);
	settle(snapshot);

	spin_lock_init(&publisher->lock);
	publisher->snapshot = snapshot;
	atomic64_set(&publisher->shown, snapshot->generation);
	INIT_DELAYED_WORK(&publisher->publish.work, publish_work);
	INIT_DELAYED_WORK(&publisher->narrow.work, narrow_work);
	return 0;
}

void acctopo_publish_stop(struct acctopo_fabric *fabric)
{
	/* In this order, since the first queues the second. */
	cancel_delayed_work_sync(&fabric->publisher.publish.work);
	cancel_delayed_work_sync(&fabric->publisher.narrow.work);
}

void acctopo_publish_release(struct acctopo_fabric *fabric)
{
	acctopo_snapshot_put(replace_snapshot(&fabric->publisher, NULL));
}

int acctopo_publish_module_init(void)
{
	acctopo_wq = alloc_workqueue("acctopo", WQ_UNBOUND, 0);
	return acctopo_wq ? 0 : -ENOMEM;
}

void acctopo_publish_module_exit(void)
{
	destroy_workqueue(acctopo_wq);
}
