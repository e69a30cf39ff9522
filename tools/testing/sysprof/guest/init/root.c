// SPDX-License-Identifier: GPL-2.0
/*
 * The guest's file system. Its root is a tmpfs that shows the top folders of
 * the host's export, so that mount points can be added beside them.
 */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

#include "init.h"

#define OPTIONS_9P "trans=virtio,version=9p2000.L,msize=262144,cache="

static void make_folders(const char *path)
{
	char part[PATH_MAX];

	for (const char *end = path; *end;) {
		end = strchrnul(end + 1, '/');
		snprintf(part, sizeof(part), "%.*s", (int)(end - path), path);
		mkdir(part, 0755);
	}
}

static void mount_at(const char *path, const char *source, const char *type,
		     unsigned long flags, const char *options)
{
	make_folders(path);
	must(mount(source, path, type, flags, options), path);
}

/* Not every target's kernel has these. */
static void mount_if_known(const char *path, const char *type)
{
	if (mount(type, path, type, 0, NULL) && errno != ENODEV && errno != ENOENT)
		must(-1, path);
}

static void show_entry(const char *name)
{
	char source[PATH_MAX], link[PATH_MAX] = "";
	struct stat st;

	snprintf(source, sizeof(source), "/export/%s", name);
	if (!lstat(name, &st) || lstat(source, &st))
		return;
	if (S_ISDIR(st.st_mode))
		mount_at(name, source, NULL, MS_BIND, NULL);
	else if (readlink(source, link, sizeof(link) - 1) > 0)
		must(symlink(link, name), name);
}

/* /lib is a folder of links into /usr/lib, so that it can hold our modules. */
static void link_library(const char *name)
{
	char source[PATH_MAX], link[PATH_MAX];

	snprintf(source, sizeof(source), "/usr/lib/%s", name);
	snprintf(link, sizeof(link), "lib/%s", name);
	if (symlink(source, link) && errno != EEXIST)
		must(-1, link);
}

static void visit_entries(const char *path, void (*visit)(const char *name))
{
	DIR *dir = opendir(path);
	struct dirent *entry;

	must(dir ? 0 : -1, path);
	while ((entry = readdir(dir)))
		visit(entry->d_name);
	closedir(dir);
}

static void show_export(const char *tag)
{
	mount_at("/export", tag, "9p", MS_RDONLY, OPTIONS_9P "loose");
	visit_entries("/export", show_entry);
	visit_entries("/export/usr/lib", link_library);
	if (access("/export/tmp", R_OK))
		return;

	/* The host's files can be read, and the guest's own stay in the guest. */
	mount_at("/scratch", "tmpfs", "tmpfs", 0, NULL);
	must(mkdir("/scratch/upper", 01777), "/scratch/upper");
	must(mkdir("/scratch/work", 0700), "/scratch/work");
	mount_at("tmp", "overlay", "overlay", 0,
		 "lowerdir=/export/tmp,upperdir=/scratch/upper,workdir=/scratch/work");
}

void switch_root(const struct job *job)
{
	mode_t mask = umask(0);

	mount_at("/new", "tmpfs", "tmpfs", 0, "mode=755");
	must(chdir("/new"), "/new");
	mount_at("dev", "devtmpfs", "devtmpfs", 0, NULL);
	mount_at("dev/pts", "devpts", "devpts", 0, NULL);
	mount_at("dev/shm", "tmpfs", "tmpfs", 0, NULL);
	mount_at("proc", "proc", "proc", 0, NULL);
	mount_at("sys", "sysfs", "sysfs", 0, NULL);
	mount_at("sys/kernel/tracing", "tracefs", "tracefs", 0, NULL);
	mount_if_known("sys/kernel/debug", "debugfs");
	mount_if_known("sys/fs/cgroup", "cgroup2");
	mount_at("run", "tmpfs", "tmpfs", 0, NULL);
	mount_at("tmp", "tmpfs", "tmpfs", 0, NULL);
	mount_at("lib/modules", "/lib/modules", NULL, MS_BIND, NULL);
	must(symlink("/proc/self/fd", "dev/fd") || symlink("fd/0", "dev/stdin") ||
	     symlink("fd/1", "dev/stdout") || symlink("fd/2", "dev/stderr") ? -1 : 0, "/dev/fd");
	if (job->root)
		show_export(job->root);

	/* After a bare chroot, the kernel's paths would all begin with /new. */
	must(mount(".", "/", NULL, MS_MOVE, NULL), "moving the root");
	must(chroot("."), "chroot");

	mount_at(job->project, "project", "9p", MS_RDONLY, OPTIONS_9P "loose");
	mount_at(job->dir, "dir", "9p", 0, OPTIONS_9P "mmap");
	must(chdir(job->dir), job->dir);
	umask(mask);
}
