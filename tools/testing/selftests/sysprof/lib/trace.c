// SPDX-License-Identifier: GPL-2.0
/* Parses the text of a trace. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysinfo.h>

#include "trace.h"

#define MAX_DEPTH	512
#define COMM_WIDTH	16

enum { OVERFLOW = -1, BEGIN, KERNEL_FRAME, USER_FRAME, END };

/* The classic sample that a CPU is in the middle of. */
struct classic {
	struct sample	sample;
	struct frame	frames[MAX_DEPTH];
	int		nr_kernel;
	int		nr_user;
	/* What came before the first sysprof_context may have been overwritten. */
	enum { ADRIFT, BETWEEN, ANNOUNCED, OPEN, OVERFLOWED } state;
};

static const struct trace *last_trace;

static bool begins(const char *text, const char *start)
{
	return !strncmp(text, start, strlen(start));
}

const struct entry *next_entry(const struct trace *trace, const struct entry *after,
			       const char *kind)
{
	const struct entry *entry = after ? after + 1 : trace->entries;

	for (; entry < trace->entries + trace->nr_entries; entry++)
		if (begins(entry->body, kind))
			return entry;
	return NULL;
}

static const char *find_field(const struct entry *entry, const char *name)
{
	size_t len = strlen(name);
	bool quoted = false;

	for (const char *at = entry->body; *at; at++) {
		quoted ^= *at == '"';
		if (!quoted && *at == ' ' && !strncmp(at + 1, name, len) && at[len + 1] == '=')
			return at + len + 2;
	}
	return NULL;
}

static const char *field(const struct entry *entry, const char *name)
{
	const char *value = find_field(entry, name);

	check(value, "no %s in: %s", name, entry->line);
	return value;
}

char *field_text(const struct entry *entry, const char *name)
{
	const char *from = field(entry, name);
	char *text, *to;

	if (*from != '"')
		return strndup(from, strcspn(from, " "));

	text = strdup(++from);
	for (to = text; *from != '"'; to++) {
		check(*from >= ' ' && *from <= '~', "bad string in: %s", entry->line);
		if (*from != '\\') {
			*to = *from++;
			continue;
		}
		check(sscanf(from, "\\x%2hhx", to) == 1, "bad escape in: %s", entry->line);
		from += 4;
	}
	*to = 0;
	return text;
}

static uint64_t field_number(const struct entry *entry, const char *name, int base)
{
	const char *value = field(entry, name);
	char *end;
	uint64_t number = strtoull(value, &end, base);

	check(end > value && (!*end || *end == ' '), "bad %s in: %s", name, entry->line);
	return number;
}

uint64_t field_dec(const struct entry *entry, const char *name)
{
	return field_number(entry, name, 10);
}

uint64_t field_hex(const struct entry *entry, const char *name)
{
	return field_number(entry, name, 16);
}

/* A clock that does not count nanoseconds prints no fraction. */
static uint64_t parse_time(const char *text, char **end)
{
	uint64_t time = strtoull(text, end, 10);

	return **end == '.' ? time * 1000000 + strtoul(*end + 1, end, 10) : time;
}

static void parse_prefix(struct entry *entry, const char *line)
{
	char *at;

	check(strlen(line) > COMM_WIDTH && line[COMM_WIDTH] == '-', "bad prefix: %s", line);
	entry->line = line;
	entry->pid = strtol(line + COMM_WIDTH + 1, &at, 10);
	at = strchr(at, '[');
	check(at, "no CPU: %s", line);
	entry->cpu = strtol(at + 1, &at, 10);
	check(begins(at, "] "), "bad CPU: %s", line);
	/* Past the column of flags. */
	entry->time = parse_time(strchrnul(at + 2, ' '), &at);
	check(begins(at, ": "), "bad time: %s", line);
	entry->body = at + 2;
}

static void set_frames(struct stack *stack, const struct frame *frames, int nr,
		       const char **symbols)
{
	stack->nr = nr;
	stack->frames = calloc(nr + 1, sizeof(*frames));
	for (int i = 0; i < nr; i++) {
		stack->frames[i] = frames[i];
		stack->frames[i].caller = i;
		stack->frames[i].symbols = symbols;
	}
}

static void parse_stack(struct stack *stack, const struct entry *entry, const char *name,
			const char **symbols)
{
	static struct frame frames[MAX_DEPTH];
	const char *at = field(entry, name);
	int nr = 0;

	stack->stop = field_text(entry, name);
	at += strlen(stack->stop);
	check(begins(at, " ["), "no frames in: %s", entry->line);
	for (at += 2; *at != ']'; at += *at == ' ') {
		const char *end = at + strcspn(at, " ]"), *plus = memchr(at, '+', end - at);
		const char *module = memchr(at, '@', end - at);
		char *parsed;

		check(*end && end > at && nr < MAX_DEPTH, "bad frames in: %s", entry->line);
		frames[nr] = (struct frame){};
		if (plus) {
			frames[nr].name = strndup(at, plus - at);
			frames[nr].module = module ? strndup(module + 1, end - module - 1) : NULL;
		} else {
			frames[nr].addr = strtoull(at, &parsed, 16);
			check(parsed == end, "bad address in: %s", entry->line);
		}
		nr++;
		at = end;
	}
	set_frames(stack, frames, nr, symbols);
}

static void parse_sample(struct sample *sample, const struct entry *entry)
{
	const char *context = field_text(entry, "context"), *at = find_field(entry, "at");
	char *end;

	*sample = (struct sample){
		.entry		= entry,
		.pid		= entry->pid,
		.cpu		= entry->cpu,
		.time		= at ? parse_time(at, &end) : entry->time,
		.space		= field_dec(entry, "space"),
		.weight		= find_field(entry, "weight") ? field_dec(entry, "weight") : 1,
		.deferred	= at,
		.softirq	= !strcmp(context, "softirq"),
		.guest		= !strcmp(context, "guest"),
		.blocked	= !strcmp(context, "blocked"),
		.runnable	= !strcmp(context, "runnable"),
	};
	check(sample->softirq || sample->guest || sample->blocked || sample->runnable ||
	      !strcmp(context, "task"), "bad context in: %s", entry->line);
	parse_stack(&sample->kernel, entry, "kernel",
		    sample->guest ? &guest_kernel_symbols : &kernel_symbols);
	parse_stack(&sample->user, entry, "user", sample->guest ? &guest_user_symbols : NULL);
}

static void end_classic(struct trace *trace, struct classic *c, const struct entry *entry)
{
	struct sample *sample = &c->sample;
	bool cut = !strcmp(sample->kernel.stop, "depth") || !strcmp(sample->user.stop, "depth");

	if (sample->guest) {
		check(c->state == OPEN && !c->nr_kernel && !c->nr_user,
		      "a guest's sample is not empty: %s", entry->line);
	} else {
		check(cut == (c->state == OVERFLOWED), "overflow and reason differ: %s",
		      sample->entry->line);
		check(!sample->kernel.nr && !sample->user.nr, "frames in: %s", sample->entry->line);
		set_frames(&sample->kernel, c->frames, c->nr_kernel, &kernel_symbols);
		set_frames(&sample->user, c->frames + c->nr_kernel, c->nr_user, NULL);
	}
	trace->samples[trace->nr_samples++] = *sample;
	c->state = BETWEEN;
}

/* Returns false if the entry may not stand here. */
static bool add_special(struct trace *trace, struct classic *c, const struct entry *entry)
{
	int nr = c->nr_kernel + c->nr_user;
	pid_t pid = c->sample.pid;
	char *at;
	long long kind = strtoll(entry->body + 1, &at, 10);
	long long arg2 = strtoll(at, &at, 10);
	long long arg3 = strtoll(at, &at, 10);
	/* The kernel's longs may be wider than ours, and it prints them signed. */
	struct frame frame = { .addr = arg2, .place = arg3 };

	if (c->state == ADRIFT)
		return true;
	if (*at || entry->pid != pid)
		return false;

	switch (kind) {
	case BEGIN:
		c->nr_kernel = 0;
		c->nr_user = 0;
		return c->state++ == ANNOUNCED && !arg2 && arg3 == pid;
	case KERNEL_FRAME:
	case USER_FRAME:
		if (c->state != OPEN || nr == MAX_DEPTH)
			return false;
		c->frames[nr] = frame;
		if (kind == USER_FRAME)
			return c->nr_user++ || !arg3;
		c->nr_kernel++;
		return !c->nr_user && !arg3;
	case OVERFLOW:
		return c->state++ == OPEN && arg2 == -1 && arg3 == -1;
	case END:
		if (c->state < OPEN || arg2 != pid || arg3 != nr - !!c->nr_user)
			return false;
		end_classic(trace, c, entry);
		return true;
	default:
		return false;
	}
}

static void add_mapping(struct trace *trace, const struct entry *entry)
{
	struct mapping new = {
		.entry	= entry,
		.space	= field_dec(entry, "space"),
		.start	= field_hex(entry, "start"),
		.end	= field_hex(entry, "end"),
		.offset	= field_hex(entry, "offset"),
		.path	= field_text(entry, "path"),
	};

	for (struct mapping *m = trace->mappings; m < trace->mappings + trace->nr_mappings; m++) {
		if (m->space != new.space || m->start >= new.end || m->end <= new.start)
			continue;
		if (!strcmp(m->entry->body, entry->body))
			return;
		check(!*m->path && !*new.path, "an address has two meanings: %s and %s",
		      m->entry->body, entry->body);
	}
	trace->mappings[trace->nr_mappings++] = new;
}

static void add_entry(struct trace *trace, struct classic *c, const struct entry *entry)
{
	if (begins(entry->body, "# ")) {
		check(add_special(trace, c, entry), "out of place: %s", entry->line);
	} else if (begins(entry->body, "sysprof_context:")) {
		trace->nr_torn += c->state > BETWEEN;
		parse_sample(&c->sample, entry);
		c->state = ANNOUNCED;
	} else if (begins(entry->body, "sysprof_sample:")) {
		parse_sample(&trace->samples[trace->nr_samples++], entry);
	} else if (begins(entry->body, "sysprof_mapping:")) {
		add_mapping(trace, entry);
	}
}

static const struct mapping *find_mapping(const struct trace *trace, uint32_t space, uint64_t addr)
{
	for (struct mapping *m = trace->mappings; m < trace->mappings + trace->nr_mappings; m++)
		if (m->space == space && addr >= m->start && addr < m->end)
			return m;
	return NULL;
}

/* In a buffer that has wrapped, only a later announcement may be left. */
static const struct entry *find_thread(const struct entry **threads, int nr,
				       const struct sample *sample)
{
	const struct entry *found = NULL;

	for (int i = 0; i < nr && !(found && threads[i] > sample->entry); i++)
		if (threads[i]->cpu == sample->cpu && threads[i]->pid == sample->pid)
			found = threads[i];
	return found;
}

/* Undoes the sign extension of a 32-bit kernel's addresses. */
static void narrow(struct stack *stack)
{
	for (int i = 0; i < stack->nr; i++) {
		stack->frames[i].addr = (uint32_t)stack->frames[i].addr;
		stack->frames[i].place = (uint32_t)stack->frames[i].place;
	}
}

static void explain(struct trace *trace)
{
	const struct entry *kernel = next_entry(trace, NULL, "sysprof_kernel:");
	const struct entry **threads = calloc(trace->nr_entries + 1, sizeof(*threads));
	size_t word = kernel ? field_dec(kernel, "word") : sizeof(long);
	int nr_threads = 0;

	for_each_entry(entry, trace, "sysprof_thread:")
		threads[nr_threads++] = entry;
	for_each_sample(sample, trace) {
		struct stack *user = &sample->user;

		sample->thread = find_thread(threads, nr_threads, sample);
		if (sample->guest)
			continue;
		if (word == 4) {
			narrow(&sample->kernel);
			narrow(user);
		}
		for (struct frame *f = user->frames; f < user->frames + user->nr; f++)
			f->mapping = find_mapping(trace, sample->space, f->addr);
	}
}

static void show_last_trace(int status, void *unused)
{
	(void)unused;
	if (status)
		show_chains(last_trace);
}

struct trace *parse_trace(char *text)
{
	struct trace *trace = calloc(1, sizeof(*trace));
	int nr_cpus = get_nprocs_conf(), cpu;
	struct classic *cpus = calloc(nr_cpus, sizeof(*cpus));
	size_t nr_lines = 1, nr_named = 1;

	for (const char *at = text; (at = strchr(at, '\n')); at++)
		nr_lines++;
	for (const char *at = text; (at = strstr(at, "sysprof_")); at++)
		nr_named++;
	trace->entries = calloc(nr_lines, sizeof(*trace->entries));
	trace->samples = calloc(nr_named, sizeof(*trace->samples));
	trace->mappings = calloc(nr_named, sizeof(*trace->mappings));
	check(cpus && trace->entries && trace->samples && trace->mappings, "out of memory");

	while (*text) {
		struct entry *entry = &trace->entries[trace->nr_entries];
		char *line = strsep(&text, "\n");

		check(text, "unfinished line: %s", line);
		if (*line == '#')
			continue;
		if (*line != ' ' && sscanf(line, "CPU:%d [LOST", &cpu) == 1) {
			check_range(cpu, 0, nr_cpus - 1);
			cpus[cpu].state = ADRIFT;
			continue;
		}
		parse_prefix(entry, line);
		check_range(entry->cpu, 0, nr_cpus - 1);
		trace->nr_entries++;
		add_entry(trace, &cpus[entry->cpu], entry);
	}
	for (cpu = 0; cpu < nr_cpus; cpu++)
		trace->nr_torn += cpus[cpu].state > BETWEEN;
	explain(trace);

	if (!last_trace)
		on_exit(show_last_trace, NULL);
	last_trace = trace;
	return trace;
}
