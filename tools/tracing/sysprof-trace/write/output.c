// SPDX-License-Identifier: GPL-2.0
/* A report's file. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "write/output.h"

static int cannot_write(const struct output *output)
{
	return fail("cannot write %s: %s", output->name, strerror(errno));
}

int output_open(struct output *output, const char *path)
{
	int fd;

	*output = (struct output){ .file = stdout, .name = "standard output" };
	if (!strcmp(path, "-"))
		return 0;

	output->name = path;
	if (place_find(&output->place, path))
		return -1;
	fd = place_open(&output->place);
	output->file = fd < 0 ? NULL : fdopen(fd, "w");
	if (output->file)
		return 0;
	if (fd >= 0) {
		cannot_write(output);
		close(fd);
	}
	place_free(&output->place);
	return -1;
}

int output_begin(struct output *output)
{
	struct stat st;
	FILE *draft;
	int fd;

	/* A limit on the file's size is to be met as a full disk is. */
	signal(SIGXFSZ, SIG_IGN);
	if (output->file == stdout || fstat(fileno(output->file), &st) || !S_ISREG(st.st_mode) ||
	    !st.st_size)
		return 0;
	fd = open_temporary();
	if (fd < 0)
		return -1;
	draft = fdopen(fd, "w");
	if (!draft) {
		close(fd);
		return cannot_write(output);
	}
	output->earlier = output->file;
	output->file = draft;
	return 0;
}

/* In place, unlike a rename, so that the file keeps its links, its owner and its ACL. */
static int replace_earlier(struct output *output)
{
	int from = fileno(output->file), to = fileno(output->earlier);
	off_t size = ftello(output->file);

	if (fflush(output->file) || ferror(output->file))
		return fail("cannot write a temporary file for %s: %s", output->name,
			    strerror(errno));
	if (size && fallocate(to, FALLOC_FL_KEEP_SIZE, 0, size) &&
	    (errno == ENOSPC || errno == EDQUOT || errno == EFBIG))
		return cannot_write(output);
	return copy_all(from, to) || ftruncate(to, size) ? cannot_write(output) : 0;
}

int output_close(struct output *output)
{
	bool failed;

	if (output->earlier) {
		if (replace_earlier(output)) {
			output_discard(output);
			return -1;
		}
		fclose(output->file);
		output->file = output->earlier;
	}
	failed = ferror(output->file);
	if (output->file == stdout ? fflush(stdout) : fclose(output->file))
		failed = true;
	if (failed)
		cannot_write(output);
	place_free(&output->place);
	return failed ? -1 : 0;
}

void output_discard(struct output *output)
{
	if (output->file != stdout)
		fclose(output->file);
	if (output->earlier)
		fclose(output->earlier);
	if (output->place.name && !output->place.exists)
		unlinkat(output->place.dir, output->place.name, 0);
	place_free(&output->place);
}
