/* SPDX-License-Identifier: GPL-2.0 */
/* Saved descriptions of pages and entries. */
#ifndef SYSPROF_TRACE_FORMATS_H
#define SYSPROF_TRACE_FORMATS_H

#include <stdbool.h>

struct tep_handle;

/* Each takes the text of a file under events/, and returns false if that is damaged. */
bool parse_header_page(struct tep_handle *tep, char *text);
bool parse_event_format(struct tep_handle *tep, const char *text);

#endif /* SYSPROF_TRACE_FORMATS_H */
