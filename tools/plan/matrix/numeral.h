/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Numbers as spreadsheets write them: 1234.5, 1234,5, 1,234.5, 1.234,5, 1 234 or 1.2E+3. */
#ifndef ACCTOPO_PLAN_NUMERAL_H
#define ACCTOPO_PLAN_NUMERAL_H

#include <stdbool.h>

/* Read @text with @mark, '.' or ',', before the decimals and the other between thousands. */
bool numeral_read(const char *text, char mark, double *value);

/* Whether it can be read with either mark. */
bool numeral_is(const char *text);

#endif
