/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A folder written as one text, in which a line "@ PATH" starts each file. */
#ifndef ACCTOPO_TESTING_FOLDER_H
#define ACCTOPO_TESTING_FOLDER_H

#include "formats/formats.h"

/* format_read() of such a folder, which exists only meanwhile. */
int folder_read(const char *text, format_warn_fn *warn, struct acctopo_fabric **fabric);

#endif
