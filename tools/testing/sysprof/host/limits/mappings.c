// SPDX-License-Identifier: GPL-2.0
/*
 * Prints a capture in Sysprof's own form: mappings NUMBER
 * One process has that many, and a million samples are in the first.
 */
#include <stdlib.h>
#include <sysprof-capture.h>
#include <unistd.h>

#define PID	1
#define PAGE	4096
#define SAMPLES	1000000

int main(int argc, char **argv)
{
	SysprofCaptureWriter *writer = sysprof_capture_writer_new_from_fd(STDOUT_FILENO, 0);
	const SysprofCaptureAddress address = PAGE + 0x10;
	bool ok = writer && argc == 2;

	for (long i = 1; ok && i <= atol(argv[1]); i++)
		ok = sysprof_capture_writer_add_map(writer, 0, 0, PID, i * PAGE, (i + 1) * PAGE, 0,
						    0, i == 1 ? "/absent/first" : "/absent/other");
	for (int i = 0; ok && i < SAMPLES; i++)
		ok = sysprof_capture_writer_add_sample(writer, i, 0, PID, PID, &address, 1);
	return !ok || !sysprof_capture_writer_flush(writer);
}
