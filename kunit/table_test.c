// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The table against a naive twin: an array with a place for every key. */
#include <kunit/test.h>
#include <linux/prandom.h>

#include "../kmod/table.h"
#include "allocator.h"

#define SEED 1
#define NUM_KEYS 2000
#define NUM_COPIES 4

/* So large that a leaf holds four, and a few thousand make a tree of three levels. */
struct record {
	u32 key[2];
	u32 value;
	u8 ballast[988];
};

struct pair {
	struct acctopo_table table;
	/* 0 where there is no record. */
	u32 twin[NUM_KEYS];
};

struct bench {
	struct kunit *test;
	struct rnd_state random;
	struct record record;
	struct pair pairs[NUM_COPIES];
	/* During a diff: the old twin, which the calls bring up to date. */
	u32 patched[NUM_KEYS];
};

static u32 draw(struct bench *bench, u32 limit)
{
	return prandom_u32_state(&bench->random) % limit;
}

static u32 key_of(const struct record *record)
{
	return record->key[0] * 16 + record->key[1];
}

static struct record *record_of(struct bench *bench, u32 key, u32 value)
{
	bench->record.key[0] = key / 16;
	bench->record.key[1] = key % 16;
	bench->record.value = value;
	return &bench->record;
}

/* A value of 0 deletes. */
static int write_pair(struct bench *bench, struct pair *pair, u32 key, u32 value)
{
	const struct record *record = record_of(bench, key, value);
	int err = value ? acctopo_table_put(&pair->table, record) :
			  acctopo_table_delete(&pair->table, record);

	if (!err)
		pair->twin[key] = value;
	return err;
}

static void check_pair(struct bench *bench, const struct pair *pair)
{
	u32 from = draw(bench, NUM_KEYS), count = 0;
	const struct record *walked, *found;
	struct acctopo_cursor cursor;

	walked = acctopo_table_seek(&pair->table, record_of(bench, from, 0), &cursor);
	for (u32 key = 0; key < NUM_KEYS; key++) {
		found = acctopo_table_find(&pair->table, record_of(bench, key, 0));
		KUNIT_ASSERT_EQ(bench->test, found ? found->value : 0, pair->twin[key]);
		count += !!found;
		if (found && key >= from) {
			KUNIT_ASSERT_PTR_EQ(bench->test, walked, found);
			walked = acctopo_table_next(&cursor);
		}
	}
	KUNIT_ASSERT_NULL(bench->test, walked);
	KUNIT_ASSERT_EQ(bench->test, pair->table.count, count);
}

static void patch(const void *before, const void *after, void *data)
{
	const struct record *was = before, *now = after;
	struct bench *bench = data;
	u32 *value = &bench->patched[key_of(was ?: now)];

	KUNIT_EXPECT_EQ(bench->test, was ? was->value : 0, *value);
	KUNIT_EXPECT_NE(bench->test, now ? now->value : 0, *value);
	*value = now ? now->value : 0;
}

static void check_diff(struct bench *bench, const struct pair *old, const struct pair *new)
{
	memcpy(bench->patched, old->twin, sizeof(old->twin));
	acctopo_table_diff(&old->table, &new->table, patch, bench);
	KUNIT_ASSERT_MEMEQ(bench->test, bench->patched, new->twin, sizeof(new->twin));
}

static void copy_pair(struct pair *copy, const struct pair *pair)
{
	acctopo_table_release(&copy->table);
	*copy = *pair;
	acctopo_table_share(&copy->table);
}

static void copies_are_independent_and_diffs_are_exact(struct kunit *test)
{
	struct bench *bench = test->priv;
	struct pair *pair = bench->pairs;

	/* It fills, and then drains. */
	for (u32 round = 0; round < 24; round++) {
		struct pair *copy = &bench->pairs[1 + draw(bench, NUM_COPIES - 1)];

		for (u32 i = 0; i < 250; i++) {
			u32 value = draw(bench, 24) < round ? 0 : 1 + draw(bench, 3);

			KUNIT_ASSERT_EQ(test, write_pair(bench, pair, draw(bench, NUM_KEYS), value),
					0);
		}
		check_pair(bench, pair);
		check_pair(bench, copy);
		check_diff(bench, copy, pair);
		copy_pair(copy, pair);
	}
	for (u32 key = 0; key < NUM_KEYS; key++)
		KUNIT_ASSERT_EQ(test, write_pair(bench, pair, key, 0), 0);
	KUNIT_EXPECT_NULL(test, pair->table.root);
	check_diff(bench, &bench->pairs[1], pair);
}

static void a_failed_write_changes_nothing(struct kunit *test)
{
	struct bench *bench = test->priv;
	struct pair *pair = bench->pairs;
	u32 failures = 0;

	for (u32 i = 0; i < 1000; i++) {
		u32 key = draw(bench, NUM_KEYS), value = draw(bench, 8);
		int err;

		if (i % 8 == 0)
			copy_pair(&bench->pairs[1], pair);
		allocator_fail_nth(1 + draw(bench, 3));
		err = write_pair(bench, pair, key, value);
		allocator_fail_nth(0);
		KUNIT_ASSERT_TRUE(test, !err || err == -ENOMEM);
		failures += !!err;
		if (i % 100 == 99) {
			check_pair(bench, pair);
			check_pair(bench, &bench->pairs[1]);
			check_diff(bench, &bench->pairs[1], pair);
		}
	}
	KUNIT_EXPECT_GT(test, failures, 100);
}

static int start(struct kunit *test)
{
	struct bench *bench = kunit_kzalloc(test, sizeof(*bench), GFP_KERNEL);

	if (!bench)
		return -ENOMEM;
	kunit_info(test, "seed %d\n", SEED);
	prandom_seed_state(&bench->random, SEED);
	for (int i = 0; i < NUM_COPIES; i++)
		bench->pairs[i].table = ACCTOPO_TABLE(struct record, 2);
	bench->test = test;
	test->priv = bench;
	return 0;
}

static void finish(struct kunit *test)
{
	struct bench *bench = test->priv;

	for (int i = 0; bench && i < NUM_COPIES; i++)
		acctopo_table_release(&bench->pairs[i].table);
	KUNIT_EXPECT_EQ(test, acctopo_table_bytes(), 0);
	KUNIT_EXPECT_EQ(test, acctopo_memory_used(), 0);
}

static struct kunit_case table_cases[] = {
	KUNIT_CASE_SLOW(copies_are_independent_and_diffs_are_exact),
	KUNIT_CASE_SLOW(a_failed_write_changes_nothing),
	{},
};

static struct kunit_suite table_suite = {
	.name = "acctopo_table",
	.init = start,
	.exit = finish,
	.test_cases = table_cases,
};
kunit_test_suite(table_suite);
