/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* One entry of a batch from userspace. */
#ifndef ACCTOPO_UPDATE_H
#define ACCTOPO_UPDATE_H

#include "state.h"

/*
 * Check @update and apply it. If it is refused, *@reason may say why, and @state is
 * fit only to be released.
 */
int acctopo_update_apply(struct acctopo_state *state, struct acctopo_update *update,
			 const char **reason);

#endif
