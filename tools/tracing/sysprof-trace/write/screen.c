// SPDX-License-Identifier: GPL-2.0
/* The terminal, taken over whole. */
#include <locale.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wchar.h>

#include "write/screen.h"

/* The alternate screen, with no cursor and no wrapping; and back. */
#define ENTER		"\033[?1049h\033[?25l\033[?7l"
#define LEAVE		"\033[?7h\033[?25h\033[?1049l"
#define CLEAR_ROW	"\033[%d;1H\033[K"
#define REVERSE		"\033[7m"
#define NORMAL		"\033[m"

static void hold_messages(struct screen *screen)
{
	int held = isatty(STDERR_FILENO) ? memfd_create("messages", MFD_CLOEXEC) : -1;

	screen->real_stderr = held < 0 ? -1 : dup(STDERR_FILENO);
	if (screen->real_stderr >= 0)
		dup2(held, STDERR_FILENO);
	if (held >= 0)
		close(held);
}

static void release_messages(const struct screen *screen)
{
	char text[4096];
	ssize_t len;

	if (screen->real_stderr < 0)
		return;
	for (off_t at = 0; (len = pread(STDERR_FILENO, text, sizeof(text), at)) > 0; at += len) {
		if (write(screen->real_stderr, text, len) != len)
			break;
	}
	dup2(screen->real_stderr, STDERR_FILENO);
	close(screen->real_stderr);
}

void screen_open(struct screen *screen)
{
	*screen = (struct screen){ .keyboard = -1 };
	if (!tcgetattr(STDIN_FILENO, &screen->saved)) {
		struct termios keys = screen->saved;

		keys.c_lflag &= ~(ICANON | ECHO);
		keys.c_cc[VMIN] = 1;
		/* A stopped reader would leave the tracer running and the terminal raw. */
		keys.c_cc[VSUSP] = _POSIX_VDISABLE;
		tcsetattr(STDIN_FILENO, TCSANOW, &keys);
		screen->keyboard = STDIN_FILENO;
	}
	/* Names are UTF-8 whatever the locale, and wcwidth() must know. */
	setlocale(LC_CTYPE, "C.UTF-8");
	hold_messages(screen);
	screen_resized(screen);
	fputs(ENTER, stdout);
}

void screen_close(struct screen *screen)
{
	fputs(LEAVE, stdout);
	fflush(stdout);
	if (screen->keyboard >= 0)
		tcsetattr(screen->keyboard, TCSANOW, &screen->saved);
	release_messages(screen);
}

bool screen_resized(struct screen *screen)
{
	struct screen old = *screen;
	struct winsize size = {};

	/* A serial console does not know its size. */
	ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
	screen->rows = size.ws_row ?: 24;
	screen->columns = size.ws_col ?: 80;
	return screen->rows != old.rows || screen->columns != old.columns;
}

int screen_key(struct screen *screen)
{
	struct pollfd ready = { .fd = screen->keyboard, .events = POLLIN };
	u8 key;

	if (poll(&ready, 1, 0) <= 0)
		return 0;
	if (read(screen->keyboard, &key, 1) == 1)
		return key;
	/* The terminal has gone. */
	screen->keyboard = -1;
	return 0;
}

/* How many bytes of the first line of @text fit in @columns. */
static int fitting_bytes(const char *text, int columns)
{
	const char *at = text, *end = strchrnul(text, '\n');

	while (at < end) {
		wchar_t wide;
		int len = mbtowc(&wide, at, end - at);

		columns -= len > 0 && wcwidth(wide) >= 0 ? wcwidth(wide) : 1;
		if (columns < 0)
			break;
		at += MAX(len, 1);
	}
	return at - text;
}

void screen_show(const struct screen *screen, const char *text, const char *status)
{
	for (int row = 1; row < screen->rows; row++) {
		printf(CLEAR_ROW "%.*s", row, fitting_bytes(text, screen->columns), text);
		text = strchrnul(text, '\n');
		text += *text == '\n';
	}
	printf(CLEAR_ROW REVERSE "%-*.*s" NORMAL, screen->rows, screen->columns, screen->columns,
	       status);
	fflush(stdout);
}
