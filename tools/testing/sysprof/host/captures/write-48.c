// SPDX-License-Identifier: GPL-2.0
/*
 * Writes a capture of itself with Sysprof 48's library, with frames that 3.46
 * does not know among the samples: write-48 PROGRAM BUILD-ID KALLSYMS.GZ PERIOD-US
 */
#include <fcntl.h>
#include <stdio.h>
#include <sysprof.h>

#define PID		77
#define NR_SAMPLES	100
#define CONTEXT_KERNEL	((uint64_t)-128)
#define CONTEXT_USER	((uint64_t)-512)

/* The code of this program, under the name @path. */
static void add_own_map(SysprofCaptureWriter *writer, uint64_t code, const char *path,
			const char *build_id)
{
	FILE *maps = fopen("/proc/self/maps", "r");
	unsigned long start, end, offset;

	while (fscanf(maps, "%lx-%lx %*s %lx %*[^\n]", &start, &end, &offset) == 3) {
		if (start <= code && code < end)
			sysprof_capture_writer_add_map_with_build_id(writer, 1, 0, PID, start, end,
								     offset, 0, path, build_id);
	}
}

int main(int argc, char **argv)
{
	SysprofCaptureWriter *writer = sysprof_capture_writer_new_from_fd(1, 0);
	const uint64_t stack[] = {
		CONTEXT_KERNEL, 0xffffffffc0001010, 0xffffffff9a000110,
		CONTEXT_USER, (uintptr_t)main + 1,
	};

	if (argc != 5)
		return 2;
	sysprof_capture_writer_add_process(writer, 1, 0, PID, "subject");
	add_own_map(writer, (uintptr_t)main, argv[1], argv[2]);
	for (int i = 0; i < NR_SAMPLES; i++) {
		int64_t time = 1000000000 + i * atol(argv[4]) * 1000;

		sysprof_capture_writer_add_dbus_message(writer, time, -1, -1, 1, 0,
							(const uint8_t *)"message", 7);
		sysprof_capture_writer_add_sample(writer, time, 0, PID, PID, stack,
						  G_N_ELEMENTS(stack));
	}
	sysprof_capture_writer_add_log(writer, 1, -1, -1, G_LOG_LEVEL_CRITICAL, "Sampler",
				       "Lost 7 samples");
	sysprof_capture_writer_add_file_fd(writer, 1, -1, -1, "/proc/kallsyms.gz",
					   open(argv[3], O_RDONLY));
	return !sysprof_capture_writer_flush(writer);
}
