/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A sorted set of fixed records that is copied in constant time. Copies share their
 * memory until one of them is written, and each needs no lock against the others.
 */
#ifndef ACCTOPO_TABLE_H
#define ACCTOPO_TABLE_H

#include <linux/types.h>

#define ACCTOPO_TABLE_MAX_KEY 5
/* A level takes 63 times the insertions that the one below it took. */
#define ACCTOPO_TABLE_MAX_DEPTH 10

struct acctopo_chunk;

/**
 * struct acctopo_table - The set
 * @root: NULL when empty
 * @count: Records in it
 * @size: Bytes in a record
 * @key_words: How many u32 at the start of a record it is sorted by
 */
struct acctopo_table {
	struct acctopo_chunk *root;
	u32 count;
	u16 size;
	u16 key_words;
};

#define ACCTOPO_TABLE(type, words) \
	((struct acctopo_table){ .size = sizeof(type), .key_words = (words) })

/* A place in a table. Like a pointer to a record, it lasts until the table is written. */
struct acctopo_cursor {
	const struct acctopo_table *table;
	const struct acctopo_chunk *chunks[ACCTOPO_TABLE_MAX_DEPTH];
	u16 slots[ACCTOPO_TABLE_MAX_DEPTH];
};

/* Make a copy of the struct into a table of its own. */
void acctopo_table_share(const struct acctopo_table *table);
void acctopo_table_release(struct acctopo_table *table);

const void *acctopo_table_find(const struct acctopo_table *table, const void *key);

/*
 * These return 0, -ENOMEM or, when tables would outgrow their third of the memory cap,
 * -EDQUOT. After an error the records are as before. If there is nothing to change,
 * @root stays the same.
 */
int acctopo_table_put(struct acctopo_table *table, const void *record);
int acctopo_table_delete(struct acctopo_table *table, const void *key);

/* The first record from @key on, or of all if that is NULL; and the next. These may sleep. */
const void *acctopo_table_seek(const struct acctopo_table *table, const void *key,
			       struct acctopo_cursor *cursor);
const void *acctopo_table_next(struct acctopo_cursor *cursor);

#define acctopo_table_for_each_from(record, table, key, cursor)       \
	for (record = acctopo_table_seek(table, key, cursor); record; \
	     record = acctopo_table_next(cursor))

#define acctopo_table_for_each(record, table, cursor) \
	acctopo_table_for_each_from(record, table, NULL, cursor)

/*
 * Call @fn for each key whose record differs, with NULL for a side that has none.
 * Memory that the two still share is passed over.
 */
void acctopo_table_diff(const struct acctopo_table *old, const struct acctopo_table *new,
			void (*fn)(const void *was, const void *now, void *data), void *data);

/* The memory of all tables. */
size_t acctopo_table_bytes(void);

#endif
