// SPDX-License-Identifier: GPL-2.0
/* See server.h. */
#include <errno.h>
#include <fcntl.h>
#include <linux/fuse.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "selftest.h"
#include "server.h"

#define FILE_ID		2
#define FOR_EVER	100000

static atomic_bool *failing;
static const char *bytes;
static size_t size;
static int device;

void fail_reads(bool fail)
{
	*failing = fail;
}

static void reply(const struct fuse_in_header *in, int err, const void *data, size_t len)
{
	struct fuse_out_header out = { sizeof(out) + len, -err, in->unique };

	/* The request may have been given up. */
	if (writev(device, (struct iovec[]){ { &out, sizeof(out) }, { (void *)data, len } }, 2) < 0)
		check_eq(errno, ENOENT);
}

#define reply_with(in, type, ...) \
	reply(in, 0, &(struct type){ __VA_ARGS__ }, sizeof(struct type))

static void serve_read(const struct fuse_in_header *in)
{
	const struct fuse_read_in *wanted = (const void *)(in + 1);
	size_t left = wanted->offset < size ? size - wanted->offset : 0;

	if (*failing)
		reply(in, EIO, NULL, 0);
	else
		reply(in, 0, bytes + wanted->offset, wanted->size < left ? wanted->size : left);
}

static void serve(const struct fuse_in_header *in)
{
	struct fuse_attr file = {
		.ino = FILE_ID, .size = size, .mode = S_IFREG | 0555, .nlink = 1,
	};
	struct fuse_attr root = { .ino = FUSE_ROOT_ID, .mode = S_IFDIR | 0555, .nlink = 2 };

	switch (in->opcode) {
	case FUSE_INIT:
		return reply_with(in, fuse_init_out, .major = FUSE_KERNEL_VERSION,
				  .minor = FUSE_KERNEL_MINOR_VERSION, .max_write = 4096);
	case FUSE_LOOKUP:
		return reply_with(in, fuse_entry_out, .nodeid = FILE_ID, .entry_valid = FOR_EVER,
				  .attr_valid = FOR_EVER, .attr = file);
	case FUSE_GETATTR:
		return reply_with(in, fuse_attr_out, .attr_valid = FOR_EVER,
				  .attr = in->nodeid == FILE_ID ? file : root);
	case FUSE_OPEN:
		return reply_with(in, fuse_open_out, .open_flags = FOPEN_KEEP_CACHE);
	case FUSE_READ:
		return serve_read(in);
	case FUSE_FORGET:
	case FUSE_BATCH_FORGET:
	case FUSE_INTERRUPT:
		return;
	case FUSE_FLUSH:
	case FUSE_RELEASE:
		return reply(in, 0, NULL, 0);
	default:
		return reply(in, EOPNOTSUPP, NULL, 0);
	}
}

static void run_server(void)
{
	static uint64_t request[FUSE_MIN_READ_BUFFER];

	while (read(device, request, sizeof(request)) > 0 || errno == ENOENT)
		serve((const void *)request);
}

pid_t serve_file(const char *path)
{
	char options[80];
	pid_t server;

	bytes = read_file(path, &size);
	failing = mmap(NULL, sizeof(*failing), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
		       -1, 0);
	device = open("/dev/fuse", O_RDWR);
	must(device);
	must(unshare(CLONE_NEWNS));
	mkdir("/run/fuse", 0755);
	sprintf(options, "fd=%d,rootmode=40000,user_id=0,group_id=0", device);
	must(mount("test", "/run/fuse", "fuse", 0, options));
	server = spawn(run_server);
	release(server);
	/* Killing the server then ends all that waits for it. */
	close(device);
	return server;
}
