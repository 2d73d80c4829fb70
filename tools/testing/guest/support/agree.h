/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Checks that the views of a fabric agree. */
#ifndef ACCTOPO_AGREE_H
#define ACCTOPO_AGREE_H

#include "guest.h"

/* @analysis, and the library's own of @fabric, are the naive oracle's. */
void agree_with_oracle(const struct acctopo_fabric *fabric,
		       const struct acctopo_analysis *analysis);

/* Of a fabric that was read from the module and is at rest, with every component listed. */
void agree_with_sysfs(const struct acctopo_fabric *fabric, const struct acctopo_analysis *analysis);
void agree_with_debugfs(const struct acctopo_fabric *fabric,
			const struct acctopo_analysis *analysis);

#endif
