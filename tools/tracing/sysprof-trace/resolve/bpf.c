// SPDX-License-Identifier: GPL-2.0
/* The kernel numbers BPF programs in the order of their loading, so new ones are cheap to find. */
#include <linux/bpf.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "resolve/bpf.h"
#include "resolve/image.h"

/* The kernel's BPF_MAX_SUBPROGS. */
#define MAX_FUNCTIONS	256

static int bpf(enum bpf_cmd command, union bpf_attr *attr)
{
	return syscall(SYS_bpf, command, attr, sizeof(*attr));
}

static void add_functions(struct bpf_programs *programs, int fd)
{
	u8 tags[MAX_FUNCTIONS][BPF_TAG_SIZE];
	u64 starts[MAX_FUNCTIONS] = {};
	u32 sizes[MAX_FUNCTIONS];
	struct bpf_prog_info info = {
		.nr_jited_ksyms = MAX_FUNCTIONS,	.jited_ksyms = (uintptr_t)starts,
		.nr_jited_func_lens = MAX_FUNCTIONS,	.jited_func_lens = (uintptr_t)sizes,
		.nr_prog_tags = MAX_FUNCTIONS,		.prog_tags = (uintptr_t)tags,
	};
	union bpf_attr attr = {};

	attr.info.bpf_fd = fd;
	attr.info.info_len = sizeof(info);
	attr.info.info = (uintptr_t)&info;
	if (bpf(BPF_OBJ_GET_INFO_BY_FD, &attr))
		return;
	for (u32 i = 0; i < MIN(info.nr_jited_ksyms, MAX_FUNCTIONS) && starts[i]; i++) {
		/* The name is that of the first function. */
		const char *own = i ? "" : info.name;
		char tag[2 * BPF_TAG_SIZE + 1];
		const char *name;

		format_hex(tag, tags[i], BPF_TAG_SIZE);
		name = intern_format(&programs->code.names, BPF_PREFIX "%s%s%.*s", tag,
				     *own ? "_" : "", (int)sizeof(info.name), own);
		code_table_add(&programs->code, starts[i], sizes[i], name, ANY_TIME);
		map_set(&programs->starts, (uintptr_t)name, 0, (void *)(uintptr_t)starts[i]);
	}
}

void bpf_programs_poll(struct bpf_programs *programs)
{
	union bpf_attr attr;
	int fd;

	for (;;) {
		memset(&attr, 0, sizeof(attr));
		attr.start_id = programs->last_id;
		if (bpf(BPF_PROG_GET_NEXT_ID, &attr))
			return;
		programs->last_id = attr.next_id;
		memset(&attr, 0, sizeof(attr));
		attr.prog_id = programs->last_id;
		fd = bpf(BPF_PROG_GET_FD_BY_ID, &attr);
		if (fd >= 0) {
			add_functions(programs, fd);
			close(fd);
		}
	}
}

bool bpf_programs_find(struct bpf_programs *programs, u64 addr, struct symbol *found)
{
	bpf_programs_poll(programs);
	found->name = code_table_find(&programs->code, addr, 0);
	found->start = (uintptr_t)map_get(&programs->starts, (uintptr_t)found->name, 0);
	return found->name;
}

void bpf_programs_free(struct bpf_programs *programs)
{
	code_table_free(&programs->code);
	map_free(&programs->starts);
}
