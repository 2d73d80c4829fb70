// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Reads a number with a given decimal mark. */
#include <glib.h>
#include <string.h>

#include "numeral.h"

#define DIGITS "0123456789"
#define NARROW_SPACE "\xe2\x80\xaf"
#define MAX_LENGTH 63

/* The length of a mark between thousands at @text, or 0. */
static size_t group_mark(const char *text, char decimal_mark)
{
	if (g_str_has_prefix(text, NARROW_SPACE))
		return strlen(NARROW_SPACE);
	return *text == ' ' || *text == '\'' || *text == (decimal_mark == '.' ? ',' : '.');
}

static size_t copy_digits(char **to, const char **from)
{
	size_t count = strspn(*from, DIGITS);

	*to = mempcpy(*to, *from, count);
	*from += count;
	return count;
}

bool numeral_read(const char *text, char mark, double *value)
{
	char plain[MAX_LENGTH + 1], *to = plain, *end;
	size_t digits, skip;
	bool may_group;

	if (strlen(text) > MAX_LENGTH)
		return false;
	if (*text == '-' || *text == '+')
		*to++ = *text++;
	may_group = *text != '0';
	digits = copy_digits(&to, &text);
	may_group &= digits >= 1 && digits <= 3;
	while (may_group && (skip = group_mark(text, mark))) {
		text += skip;
		if (copy_digits(&to, &text) != 3)
			return false;
	}
	if (*text == mark) {
		*to++ = '.';
		text++;
		digits += copy_digits(&to, &text);
	}
	if (!digits || (*text && g_ascii_tolower(*text) != 'e'))
		return false;
	strcpy(to, text);
	*value = g_ascii_strtod(plain, &end);
	return !*end;
}

bool numeral_is(const char *text)
{
	double value;

	return numeral_read(text, '.', &value) || numeral_read(text, ',', &value);
}
