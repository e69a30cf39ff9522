/* SPDX-License-Identifier: GPL-2.0 */
/* The terminal, taken over whole. Messages wait until it is given back. */
#ifndef SYSPROF_TRACE_SCREEN_H
#define SYSPROF_TRACE_SCREEN_H

#include <termios.h>

#include "util/util.h"

struct screen {
	struct termios	saved;
	int		keyboard;	/* -1 if there is none */
	int		real_stderr;
	int		rows;
	int		columns;
};

void screen_open(struct screen *screen);
void screen_close(struct screen *screen);

/* Reads the terminal's size, and says whether it has changed. */
bool screen_resized(struct screen *screen);

/* The next key that was pressed, or 0. */
int screen_key(struct screen *screen);

/* Replaces all that is shown with as much of @text as fits, and @status below it. */
void screen_show(const struct screen *screen, const char *text, const char *status);

#endif /* SYSPROF_TRACE_SCREEN_H */
