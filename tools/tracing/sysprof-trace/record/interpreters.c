// SPDX-License-Identifier: GPL-2.0
/*
 * This runs while the profiled work does. Each function is read once, through /proc/PID/mem,
 * which stops no thread and waits for no userfaultfd handler.
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "record/interpreters.h"
#include "record/language.h"
#include "resolve/finder.h"
#include "resolve/parts.h"
#include "resolve/scripts.h"

/* New functions come in bursts, as modules are imported, and some last only that long. */
#define MIN_WAIT_MS	2
#define MAX_WAIT_MS	20
/* Past this, those that could not be read are tried again. */
#define MAX_FAILURES	65536

static const struct language * const languages[] = { &cpython };

struct interpreters {
	struct resolver	*resolver;
	int		control;
	int		memory;		/* of @pid, until the news is taken */
	int		pid;
	struct map	failures;	/* by digest, and by address and process */
	u64		last_new;	/* 0 until there is an interpreter */
	FILE		*news;
	char		*news_text;
	size_t		news_size;
};

struct interpreters *interpreters_new(struct resolver *resolver, int control)
{
	struct interpreters *interpreters = xcalloc(1, sizeof(*interpreters));

	interpreters->resolver = resolver;
	interpreters->control = control;
	interpreters->memory = -1;
	return interpreters;
}

static void close_memory(struct interpreters *interpreters)
{
	if (interpreters->memory >= 0)
		close(interpreters->memory);
	interpreters->memory = -1;
	interpreters->pid = 0;
}

char *interpreters_news(struct interpreters *interpreters)
{
	/* The descriptor would go on reading the old program after an exec. */
	close_memory(interpreters);
	if (!interpreters->news)
		return NULL;
	fclose(interpreters->news);
	interpreters->news = NULL;
	return interpreters->news_text;
}

void interpreters_free(struct interpreters *interpreters)
{
	free(interpreters_news(interpreters));
	map_free(&interpreters->failures);
	free(interpreters);
}

static void publish(struct interpreters *interpreters, const char *line)
{
	if (!interpreters->news)
		interpreters->news = xopen_memstream(&interpreters->news_text,
						     &interpreters->news_size);
	fprintf(interpreters->news, "%s\n", line);
	scripts_take(interpreters->resolver, line);
	interpreters->last_new = now();
}

static void publish_interpreter(struct interpreters *interpreters, const struct language *language,
				const struct object *object, u64 loop, u64 base)
{
	struct symbol parts[MAX_LOOP_PARTS];
	size_t nr = image_function_parts(object->image, loop, parts, ARRAY_SIZE(parts)), size;
	char *line;
	FILE *out = xopen_memstream(&line, &size);

	fprintf(out, "interpreter language=\"%s\" dev=%" PRIx64 " inode=%" PRIu64 " loop=\"",
		language->name, object->key.dev, object->key.inode);
	for (size_t i = 0; i < nr; i++)
		fprintf(out, "%" PRIu64 ":%" PRIu64 ",", parts[i].start - base,
			parts[i].end - base);
	fputc('"', out);
	fclose(out);
	publish(interpreters, line);
	free(line);
}

static void add_interpreter(struct interpreters *interpreters, const struct language *language,
			    struct object *object)
{
	struct image *image = finder_open(interpreters->resolver->finder, object);
	const struct object_key *key = &object->key;
	u64 middle = key->start + key->size / 2, base, loop;
	bool is_known;
	size_t size;
	char *line;
	FILE *out;

	/* The ends of a mapping may be padding. */
	if (!image || !image_address(image, key, middle, &base))
		return;
	base -= middle;
	out = xopen_memstream(&line, &size);
	fprintf(out, "file=%u:%u:%" PRIu64, major(key->dev), minor(key->dev), key->inode);
	is_known = language->describe(image, base, out, &loop);
	fclose(out);
	/* The tracer refuses it once it has stopped. */
	if (is_known && write(interpreters->control, line, size) < 0 && errno != ENODEV)
		warning("the stacks of %s have only native frames: %s", key->path,
			interpreters->control < 0 ? "the tracer lacks CONFIG_SYSPROF_LISTS" :
						    strerror(errno));
	else if (is_known)
		publish_interpreter(interpreters, language, object, loop, base);
	free(line);
}

void interpreters_take_file(struct interpreters *interpreters, struct object *object)
{
	for (size_t i = 0; i < ARRAY_SIZE(languages); i++) {
		if (languages[i]->may_be(basename(object->key.path)))
			add_interpreter(interpreters, languages[i], object);
	}
}

static int memory_of(struct interpreters *interpreters, int pid)
{
	char path[32];

	if (interpreters->pid != pid) {
		close_memory(interpreters);
		snprintf(path, sizeof(path), "/proc/%d/mem", pid);
		interpreters->memory = open(path, O_RDONLY | O_CLOEXEC);
		interpreters->pid = pid;
	}
	return interpreters->memory;
}

/* What is at the address now may be other code, which the digest then tells. */
static bool read_function(struct interpreters *interpreters, const struct language *language,
			  int pid, u32 tag, const struct listed_frame *frame)
{
	bool is_same;
	size_t size;
	char *line;
	FILE *out = xopen_memstream(&line, &size);

	fprintf(out, "function digest=%" PRIx64, frame->digest);
	is_same = language->read_function(tag, memory_of(interpreters, pid), frame->code, out) ==
		  frame->digest;
	fclose(out);
	if (is_same)
		publish(interpreters, line);
	free(line);
	return is_same;
}

static void name_function(struct interpreters *interpreters, const struct language *language,
			  int pid, u32 tag, const struct listed_frame *frame)
{
	const struct resolver *predecessor = interpreters->resolver->predecessor;
	const struct script_function *old = predecessor ?
					    script_function(predecessor, frame->digest) : NULL;
	u64 place = hash_words(frame->code, pid);

	if (old) {
		publish(interpreters, old->text);
	} else if (!map_get(&interpreters->failures, frame->digest, place) &&
		   !read_function(interpreters, language, pid, tag, frame)) {
		if (interpreters->failures.used == MAX_FAILURES)
			map_free(&interpreters->failures);
		map_set(&interpreters->failures, frame->digest, place, interpreters);
		interpreters->last_new = now();
	}
}

void interpreters_take_list(struct interpreters *interpreters, int pid,
			    const struct list_part *part)
{
	const struct resolver *resolver = interpreters->resolver;
	const struct language *language = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(languages); i++) {
		if (part->tag - languages[i]->first_tag < TAGS_PER_LANGUAGE)
			language = languages[i];
	}
	for (unsigned int i = 0; language && i < part->nr && !scripts_are_full(resolver); i++) {
		struct listed_frame frame = list_frame(part, i);

		if (frame.digest && !script_function(resolver, frame.digest))
			name_function(interpreters, language, pid, part->tag, &frame);
	}
}

int interpreters_wait_ms(const struct interpreters *interpreters)
{
	u64 quiet_ms;

	if (!interpreters->last_new)
		return INT_MAX;
	quiet_ms = (now() - interpreters->last_new) / NSEC_PER_MSEC;
	return MIN(MIN_WAIT_MS + quiet_ms / 4, MAX_WAIT_MS);
}
