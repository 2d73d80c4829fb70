// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The table of formats, and the steps that every input goes through. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "reader.h"
#include "writer.h"

#define MAX_BYTES (MAX_INPUT_MIB * MIB)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct format {
	const char *name;
	bool (*claims)(const char *line);
	int (*read)(struct reader *reader);
	format_write_fn *write;
};

static const struct format formats[] = {
	{ "json", json_claims, json_read, json_write },
	{ "edges", NULL, edges_read, edges_write },
	{ "nvidia-smi", nvidia_smi_claims, nvidia_smi_read },
	{ "ibnetdiscover", ibnetdiscover_claims, ibnetdiscover_read },
	{ "nccl-xml", nccl_claims, nccl_read },
	{ "slurm", slurm_claims, slurm_read },
	{ "kfd", NULL, kfd_read },
};

static const struct format *find_format(const char *name, bool writing)
{
	g_autoptr(GString) names = g_string_new(NULL);

	for (const struct format *f = formats; f < formats + ARRAY_SIZE(formats); f++) {
		if (writing ? !f->write : !f->read)
			continue;
		if (!g_ascii_strcasecmp(name, f->name))
			return f;
		g_string_append_printf(names, "%s%s", names->len ? ", " : "", f->name);
	}
	acctopo_fail(-EINVAL, "cannot %s the format '%s'; choose from %s",
		     writing ? "write" : "read", name, names->str);
	return NULL;
}

/* The first line that a format claims decides, so a banner above it does no harm. */
static const struct format *detect(struct reader *reader)
{
	const char *line;

	while ((line = reader_line(reader)))
		for (const struct format *f = formats; f < formats + ARRAY_SIZE(formats); f++)
			if (f->claims && f->claims(line))
				return f;
	reader->guessed = true;
	return find_format("edges", false);
}

static int start_text(struct reader *reader, const GString *text)
{
	if (strlen(text->str) < text->len)
		return reader_fail(
			reader,
			"this is binary, compressed or UTF-16; unpack it, or save it as UTF-8 text");
	reader->text = after_prefix(text->str, BYTE_ORDER_MARK) ?: text->str;
	reader_rewind(reader);
	if (!reader_line(reader)) {
		reader->line = 0;
		return reader_fail(reader, "it is empty; check the command that wrote it");
	}
	reader_rewind(reader);
	return 0;
}

static int read_text(struct reader *reader, const GString *text, const struct format *format)
{
	if (format && format->read == kfd_read)
		return reader_fail(
			reader, "KFD's topology is a folder, such as /sys/class/kfd/kfd/topology");
	if (start_text(reader, text))
		return -EINVAL;
	if (!format)
		format = detect(reader);
	reader_rewind(reader);
	return format->read(reader);
}

static int too_big(struct reader *reader)
{
	return reader_fail(reader, "it is past the limit of %u MiB of input", MAX_INPUT_MIB);
}

/* It stops at a NUL, which read_text() refuses, so that a binary stream ends quickly. */
static int slurp(struct reader *reader, int fd, GString *text)
{
	char chunk[1 << 16];
	struct stat st;
	ssize_t got;

	if (!fstat(fd, &st) && S_ISREG(st.st_mode) && (uint64_t)st.st_size > MAX_BYTES)
		return too_big(reader);
	while ((got = TEMP_FAILURE_RETRY(read(fd, chunk, sizeof(chunk)))) > 0) {
		if (text->len + got > MAX_BYTES)
			return too_big(reader);
		g_string_append_len(text, chunk, got);
		if (memchr(chunk, 0, got))
			break;
	}
	return got < 0 ? reader_fail(reader, "cannot read it: %s", g_strerror(errno)) : 0;
}

static int slurp_path(struct reader *reader, const char *path, GString *text)
{
	int fd = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
	int err;

	if (fd < 0)
		return acctopo_fail(-errno, "cannot open %s: %m", reader->source);
	err = slurp(reader, fd, text);
	close(fd);
	return err;
}

static int read_path(struct reader *reader, const char *path, const struct format *format)
{
	g_autoptr(GString) text = g_string_new(NULL);

	if (strcmp(path, "-") && (!format || format->read == kfd_read) &&
	    g_file_test(path, G_FILE_TEST_IS_DIR))
		return kfd_read(reader);
	return slurp_path(reader, path, text) ?: read_text(reader, text, format);
}

static int begin(struct reader *reader, const char *source, const char *name,
		 const struct format **format)
{
	*reader = (struct reader){
		.source = source,
		.buffer = g_string_new(NULL),
		.warnings = g_ptr_array_new_with_free_func(g_free),
		.fabric = acctopo_fabric_new(),
	};
	*format = name ? find_format(name, false) : NULL;
	if (name && !*format)
		return -EINVAL;
	return reader->fabric ? 0 : acctopo_no_memory();
}

static int finish(struct reader *reader)
{
	int err;

	reader->line = 0;
	if (!reader->fabric->num_nodes)
		return reader_fail(reader, "it holds no graph, not even one node");
	err = reader_locate(reader, acctopo_fabric_finish(reader->fabric));
	if (!err && reader->fabric->num_displaced)
		reader_warn(reader,
			    "some ports have more than one cable; the last of each stays and %u go",
			    reader->fabric->num_displaced);
	return err;
}

static int end(struct reader *reader, int err, format_warn_fn *warn, struct acctopo_fabric **fabric)
{
	if (!err)
		err = finish(reader);
	for (guint i = 0; !err && warn && i < reader->warnings->len; i++)
		warn(reader->warnings->pdata[i]);
	if (err)
		acctopo_fabric_free(reader->fabric);
	*fabric = err ? NULL : reader->fabric;
	g_ptr_array_unref(reader->warnings);
	g_string_free(reader->buffer, TRUE);
	return err;
}

int format_read(const char *path, const char *name, format_warn_fn *warn,
		struct acctopo_fabric **fabric)
{
	const struct format *format;
	struct reader reader;
	int err = begin(&reader, strcmp(path, "-") ? path : "standard input", name, &format);

	return end(&reader, err ?: read_path(&reader, path, format), warn, fabric);
}

int format_parse(const char *source, const char *data, size_t size, const char *name,
		 format_warn_fn *warn, struct acctopo_fabric **fabric)
{
	const struct format *format;
	struct reader reader;
	int err = begin(&reader, source, name, &format);

	if (!err && size > MAX_BYTES)
		err = too_big(&reader);
	if (!err) {
		g_autoptr(GString) text = g_string_new_len(data, size);

		err = read_text(&reader, text, format);
	}
	return end(&reader, err, warn, fabric);
}

int reader_run(const char *path, const GString *text, format_warn_fn *warn,
	       int (*parse)(struct reader *reader, void *data), void *data)
{
	g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GString) buffer = g_string_new(NULL);
	g_autoptr(GString) file = g_string_new(NULL);
	struct reader reader = {
		.source = strcmp(path, "-") ? path : "standard input",
		.buffer = buffer,
		.warnings = warnings,
	};
	int err = text ? 0 : slurp_path(&reader, path, file);

	if (!err)
		err = start_text(&reader, text ?: file);
	if (!err)
		err = parse(&reader, data);
	for (guint i = 0; !err && warn && i < warnings->len; i++)
		warn(warnings->pdata[i]);
	return err;
}

static void ignore_warning(const char *message)
{
}

int format_write(FILE *out, const char *name, const struct acctopo_fabric *fabric,
		 format_warn_fn *warn)
{
	const struct format *format = find_format(name, true);

	return format ? format->write(out, fabric, warn ?: ignore_warning) : -EINVAL;
}
