/* SPDX-License-Identifier: GPL-2.0 */
/* The flame graph, as one HTML file. */
#ifndef SYSPROF_TRACE_WRITE_HTML_H
#define SYSPROF_TRACE_WRITE_HTML_H

#include "write/write.h"

extern const struct sample_writer html_writer;

#endif /* SYSPROF_TRACE_WRITE_HTML_H */
