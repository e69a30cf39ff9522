// SPDX-License-Identifier: GPL-2.0
/* Keeps QEMU's Malta from losing the interrupts of its PCI devices. */
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "init.h"

#ifdef __mips__
#define ELCR_OF_8_TO_15	0x4d1
#define RTC_INDEX	0x70
#define RTC_DATA	0x71

#define RTC_FREQ_SELECT	10
#define RTC_32KHZ	0x20
#define RTC_16_HZ	0x0c
#define RTC_CONTROL	11
#define RTC_24H		0x02
#define RTC_PIE		0x40

static void write_port(int ports, off_t port, char value)
{
	must(pwrite(ports, &value, 1, port), "setting up interrupts");
}

static void write_rtc(int ports, char reg, char value)
{
	write_port(ports, RTC_INDEX, reg);
	write_port(ports, RTC_DATA, value);
}

void set_up_board(void)
{
	int ports;

	must(mknod("/port", S_IFCHR | 0600, makedev(1, 4)), "/port");
	ports = must(open("/port", O_WRONLY), "/port");

	/*
	 * The devices share lines 10 and 11 of the i8259, which firmware would make
	 * level-triggered. Left to edges, a line that two raise at once can stay up unserved.
	 */
	write_port(ports, ELCR_OF_8_TO_15, 1 << (10 - 8) | 1 << (11 - 8));

	/*
	 * QEMU's CPU thread rewrites Cause without a lock, and so can wipe out the bit that
	 * its I/O thread has just set for the i8259. Any event at the i8259 sets it again.
	 * The clock's line is masked, so it gives such events without interrupting the guest.
	 */
	write_rtc(ports, RTC_FREQ_SELECT, RTC_32KHZ | RTC_16_HZ);
	write_rtc(ports, RTC_CONTROL, RTC_24H | RTC_PIE);
	close(ports);
}
#else
void set_up_board(void)
{
}
#endif
