// SPDX-License-Identifier: GPL-2.0
/* Waits for a disk and for a cgroup's quota get their true time. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

#include "timing.h"

#define NR_READS	60
#define GROUP		"/run/cgroup/limited"

static int disk;
static char *pages;

static __frame void in_read(void)
{
	static char block[4096] __attribute((__aligned__(4096)));

	for (int i = 0; i < NR_READS; i++)
		check_eq(pread(disk, block, sizeof(block), i * sizeof(block)), sizeof(block));
}

static __frame void in_fault(void)
{
	for (int i = 0; i < NR_READS; i++)
		__atomic_load_n(pages + i * getpagesize(), __ATOMIC_RELAXED);
}

static __frame void use_disk(void)
{
	must(disk = open("/dev/nullb0", O_RDONLY | O_DIRECT));
	timed(0, in_read);
	must(disk = open("/dev/nullb0", O_RDONLY));
	check_eq(posix_fadvise(disk, 0, 0, POSIX_FADV_DONTNEED), 0);
	pages = mmap(NULL, NR_READS * getpagesize(), PROT_READ, MAP_SHARED, disk, 0);
	must(madvise(pages, NR_READS * getpagesize(), MADV_RANDOM));
	timed(1, in_fault);
	keep_frame();
}

TEST(disk_reads_and_major_faults_get_their_time)
{
	const char *read = IN_LIBC "in_read timed use_disk" SPAWNED;
	const char *fault = "root: in_fault timed use_disk" SPAWNED;
	struct trace *trace;

	/* A disk that takes 10 ms for each request. */
	check_eq(system("rmmod null_blk && modprobe null_blk irqmode=2 completion_nsec=10000000"),
		 0);
	trace = profile_waits("wall", use_disk);
	check_time("reads", weigh_ms(trace, 0, ANY_STATE, NULL, read), timings[0].wall_ns, 3);
	check_min(weigh_ms(trace, 0, BLOCKED, "... blkdev_read_iter ...", read), NR_READS * 9);
	check_time("faults", weigh_ms(trace, 0, ANY_STATE, NULL, fault), timings[1].wall_ns, 3);
	check_min(weigh_ms(trace, 0, BLOCKED, "... filemap_fault ...", fault), NR_READS * 9);
}

static __frame void in_spin(void)
{
	spin_ms(2000);
	keep_frame();
}

static __frame void under_quota(void)
{
	set(GROUP "/cgroup.procs", "0");
	timed(0, in_spin);
	keep_frame();
}

TEST(time_that_a_cgroups_quota_takes_away_is_runnable)
{
	const char *user = IN_LIBC "in_spin timed under_quota" SPAWNED;
	struct trace *trace;

	mkdir("/run/cgroup", 0755);
	must(mount("none", "/run/cgroup", "cgroup2", 0, NULL));
	set("/run/cgroup/cgroup.subtree_control", "+cpu");
	must(mkdir(GROUP, 0755));
	set(GROUP "/cpu.max", "25000 100000");
	trace = profile_waits("wall", under_quota);

	check_time("in all", weigh_ms(trace, 0, ANY_STATE, NULL, user), timings[0].wall_ns, 3);
	check_time("runnable", weigh_ms(trace, 0, RUNNABLE, NULL, user),
		   timings[0].wall_ns - timings[0].cpu_ns, 0);
	check_range(timings[0].cpu_ns * 100 / timings[0].wall_ns, 20, 33);
}
