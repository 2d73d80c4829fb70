// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Lays a text out as files, for the format that is a folder. */
#include <ftw.h>
#include <glib.h>
#include <string.h>

#include "folder.h"

/* Without '.', no path leads out of the folder. */
#define PATH_BYTES G_CSET_a_2_z G_CSET_DIGITS "_/"

static void write_file(const char *root, const char *entry)
{
	size_t length = strspn(entry, PATH_BYTES);
	g_autofree char *path = g_strdup_printf("%s/%.*s", root, (int)MIN(length, 80), entry);
	g_autofree char *parent = g_path_get_dirname(path);

	if (entry[length] == '\n' && !g_mkdir_with_parents(parent, 0700))
		g_file_set_contents_full(path, entry + length + 1, -1, G_FILE_SET_CONTENTS_NONE,
					 0600, NULL);
}

static int remove_entry(const char *path, const struct stat *st, int type, struct FTW *walk)
{
	return remove(path);
}

int folder_read(const char *text, format_warn_fn *warn, struct acctopo_fabric **fabric)
{
	g_autofree char *root = g_dir_make_tmp("acctopo-XXXXXX", NULL);
	g_auto(GStrv) entries = g_strsplit(text, "@ ", -1);
	int err;

	if (!root)
		g_error("cannot make a folder in %s", g_get_tmp_dir());
	for (char **entry = entries; *entry; entry++)
		if (entry > entries)
			write_file(root, *entry);
	err = format_read(root, NULL, warn, fabric);
	nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
	return err;
}
