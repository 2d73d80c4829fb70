/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Assertions on what the readers make of a text. */
#ifndef ACCTOPO_TESTING_PARSED_H
#define ACCTOPO_TESTING_PARSED_H

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "formats/formats.h"

/* The text of a file under tools/testing/fixtures, to g_free(). */
char *fixture(const char *path);
/* A copy, to g_free(), in which each @old, of which there must be one, is @new. */
char *replaced(const char *text, const char *old, const char *new);

/*
 * What reading gives, as one line to g_free(). The source is "in", and a text that
 * starts with "@ " is a folder as in folder.h. It is "error: MESSAGE", or else
 *
 *   NODE... | PORT... | LINK... | warning: MESSAGE ...
 *
 * with empty parts left out, and of these forms, less the members that are zero:
 *
 *   ID='NAME'/KIND#HWID^HOST   NODE@NUMBER#HWID,ADDRESS   A@PORT-B@PORTxCOUNT:MBPS~LATENCY!
 *
 * where KIND is the first letter of a stated kind and '!' means down.
 */
char *parsed(const char *text);

/* Reading gives exactly @expected, or for the others has it in an error or a warning. */
void assert_reads(const char *text, const char *expected);
void assert_refused(const char *text, const char *expected);
void assert_warned(const char *text, const char *expected);

#endif
