/* SPDX-License-Identifier: GPL-2.0 */
/* A FUSE file system of one file, whose reads can be made to fail or to stall. */
#ifndef SYSPROF_SERVER_H
#define SYSPROF_SERVER_H

#include <stdbool.h>
#include <sys/types.h>

#define SERVED_FILE	"/run/fuse/file"

/* Mounts it in a new mount namespace, with the bytes of @path. SIGSTOP stalls the server. */
pid_t serve_file(const char *path);
void fail_reads(bool fail);

#endif /* SYSPROF_SERVER_H */
