/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Arrays in the caller's memory. A page fault can last as long as the caller likes, so
 * none is taken while a lock or a snapshot is held: fault in, copy, and on -EAGAIN let
 * go and start over.
 */
#ifndef ACCTOPO_ARRAY_H
#define ACCTOPO_ARRAY_H

#include <linux/types.h>

#include <acctopo.h>

/* Whether the array can hold records of @size; one that is all zero passes. */
int acctopo_array_check(const struct acctopo_array *array, size_t size);

/* Fault in the first @count records. *@failed, unless NULL, gets the first bad one. */
int acctopo_array_fault_in(const struct acctopo_array *array, u32 count, bool write, u32 *failed);

/* Copy one record; -EAGAIN if its page is not there. Any excess of the stride is zero. */
int acctopo_array_get(const struct acctopo_array *array, u32 index, void *record, size_t size);
int acctopo_array_put(const struct acctopo_array *array, u32 index, const void *record,
		      size_t size);

/* Repeat @attempt while it misses a page. An array that cannot stay in memory ends as -ENOMEM. */
#define acctopo_array_retry(attempt)                    \
	({                                              \
		int __err, __left = 64;                 \
                                                        \
		do {                                    \
			__err = (attempt);              \
		} while (__err == -EAGAIN && --__left); \
		__err == -EAGAIN ? -ENOMEM : __err;     \
	})

#endif
