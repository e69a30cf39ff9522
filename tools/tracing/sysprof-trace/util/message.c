// SPDX-License-Identifier: GPL-2.0
/* Messages and progress, on standard error. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "util/clock.h"
#include "util/memory.h"
#include "util/message.h"

#define PROGRESS_DELAY		(500 * NSEC_PER_MSEC)
#define PROGRESS_INTERVAL	(200 * NSEC_PER_MSEC)

bool quiet_warnings;
static u64 progress_due;
static bool progress_shown;

size_t printable_length(const char *text)
{
	static const u32 least[] = { 0, 0, 0xa0, 0x800, 0x10000 };
	const u8 *bytes = (const u8 *)text;
	size_t len = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
	u32 code = bytes[0] & (0x7f >> len);

	if (bytes[0] < 0xc0 || bytes[0] > 0xf4)
		return bytes[0] >= ' ' && bytes[0] < 0x7f;
	for (size_t i = 1; i < len; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (bytes[i] & 0x3f);
	}
	if (code < least[len] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
		return 0;
	return len;
}

char *printable(const char *text)
{
	char *copy = xmalloc(strlen(text) * 4 + 1), *out = copy;

	while (*text) {
		size_t len = printable_length(text);

		if (len)
			out = mempcpy(out, text, len);
		else
			out += sprintf(out, "\\x%02x", (u8)*text);
		text += len ?: 1;
	}
	*out = '\0';
	return copy;
}

static __printf(2, 0) void say(const char *level, const char *fmt, va_list args)
{
	char *raw = xvasprintf(fmt, args), *text = printable(raw);

	progress_clear();
	fprintf(stderr, "sysprof-trace: %s%s\n", level, text);
	free(text);
	free(raw);
}

int fail(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	say("", fmt, args);
	va_end(args);
	return -1;
}

static const char warning_prefix[] = "warning: ";

void warning(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	if (!quiet_warnings)
		say(warning_prefix, fmt, args);
	va_end(args);
}

void notice(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	say("", fmt, args);
	va_end(args);
}

void progress(const char *what, u64 done, u64 total)
{
	u64 time = now();

	if (!progress_due)
		progress_due = time + PROGRESS_DELAY;
	if (time < progress_due)
		return;
	progress_due = time + PROGRESS_INTERVAL;
	if (!isatty(STDERR_FILENO))
		return;
	if (total)
		fprintf(stderr, "\r%s: %.0f%%\033[K", what, 100.0 * done / total);
	else
		fprintf(stderr, "\r%s: %.1f MB\033[K", what, done / 1e6);
	progress_shown = true;
}

void progress_clear(void)
{
	if (progress_shown)
		fputs("\r\033[K", stderr);
	progress_shown = false;
}
