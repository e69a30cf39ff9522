// SPDX-License-Identifier: GPL-2.0
/* A report's file. */
#include <errno.h>
#include <fcntl.h>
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
	fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	output->created = fd >= 0;
	if (fd < 0 && errno == EEXIST)
		fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
	output->file = fd < 0 ? NULL : fdopen(fd, "w");
	return output->file ? 0 : cannot_write(output);
}

int output_begin(struct output *output)
{
	int fd = fileno(output->file);
	struct stat st;

	if (output->file == stdout || fstat(fd, &st) || !S_ISREG(st.st_mode))
		return 0;
	return ftruncate(fd, 0) ? cannot_write(output) : 0;
}

int output_close(struct output *output)
{
	bool failed = ferror(output->file);

	if (output->file == stdout ? fflush(stdout) : fclose(output->file))
		failed = true;
	return failed ? cannot_write(output) : 0;
}

void output_discard(struct output *output)
{
	if (output->file != stdout)
		fclose(output->file);
	if (output->created)
		unlink(output->name);
}
