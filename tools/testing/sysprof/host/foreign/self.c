// SPDX-License-Identifier: GPL-2.0
/*
 * Prints a capture of itself, with all its mappings, as Sysprof lists them. Its one
 * sample is in main(). With "stray", that has a false caller in each mapping of data.
 */
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sysprof-capture.h>
#include <unistd.h>

#define PID		1
#define MAX_FRAMES	128

int main(int argc, char **argv)
{
	SysprofCaptureWriter *writer = sysprof_capture_writer_new_from_fd(STDOUT_FILENO, 0);
	SysprofCaptureAddress frames[MAX_FRAMES] = { (uintptr_t)main };
	FILE *maps = fopen("/proc/self/maps", "r");
	char line[PATH_MAX], mode[5];
	uint64_t start, end, offset;
	bool ok = writer && maps;
	int nr = 1, path;

	while (ok && nr < MAX_FRAMES && fgets(line, sizeof(line), maps)) {
		line[strcspn(line, "\n")] = '\0';
		if (sscanf(line, "%" SCNx64 "-%" SCNx64 " %4s %" SCNx64 " %*s %*s %n", &start, &end,
			   mode, &offset, &path) != 4)
			return 1;
		ok = sysprof_capture_writer_add_map(writer, 0, 0, PID, start, end, offset, 0,
						    line + path);
		if (argc > 1 && !strcmp(argv[1], "stray") && !strchr(mode, 'x'))
			frames[nr++] = end - 1;
	}
	return !ok || !sysprof_capture_writer_add_sample(writer, 0, 0, PID, PID, frames, nr) ||
	       !sysprof_capture_writer_flush(writer);
}
