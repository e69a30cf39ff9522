// SPDX-License-Identifier: GPL-2.0
/*
 * A function is known by the digest that the tracer gives of its name, file and lines, and
 * not by an address. So one look serves every process, and reused memory misleads nobody.
 */
#include <stdlib.h>

#include "decode/fields.h"
#include "resolve/scripts.h"

/* A program that compiles code without end must not fill the recorder's memory. */
#define MAX_BYTES	(256 << 20)

/* Reads "A:B," from a list in quotes. */
static bool take_pair(const char **at, u64 *a, u64 *b)
{
	return take_dec(at, a) && *(*at)++ == ':' && take_dec(at, b) && *(*at)++ == ',';
}

static const char *get_list(struct fields *fields, const char *name, size_t *most)
{
	const struct field *field = field_get(fields, name);

	*most = field->len / strlen("0:0,");
	return field->len ? field->value + (*field->value == '"') : "";
}

static void take_interpreter(struct resolver *resolver, struct fields *fields)
{
	struct interpreter found = {
		.language = field_string(fields, "language", &resolver->strings),
	};
	u64 dev = field_hex(fields, "dev"), inode = field_dec(fields, "inode");
	size_t most;
	const char *at = get_list(fields, "loop", &most);

	while (found.nr_parts < MIN(most, MAX_LOOP_PARTS) &&
	       take_pair(&at, &found.loop[found.nr_parts].start, &found.loop[found.nr_parts].end))
		found.nr_parts++;
	if (!fields->bad)
		map_set(&resolver->scripts->interpreters, dev, inode,
			arena_copy(&resolver->arena, &found, sizeof(found)));
}

static void take_function(struct resolver *resolver, struct fields *fields, const char *text)
{
	u64 digest = field_hex(fields, "digest"), position, line;
	struct script_function *function;
	size_t most;
	const char *at = get_list(fields, "lines", &most);

	if (fields->bad || script_function(resolver, digest) || scripts_are_full(resolver))
		return;
	function = arena_alloc(&resolver->arena,
			       sizeof(*function) + most * sizeof(*function->lines));
	function->text = arena_copy(&resolver->arena, text, strlen(text) + 1);
	function->name = field_string(fields, "name", &resolver->strings);
	function->object = resolver_object(resolver, (struct object_key){
		.type = OBJECT_SCRIPT, .path = field_string(fields, "file", &resolver->strings),
	});
	function->begin = field_dec(fields, "begin");
	function->ready = field_dec(fields, "ready");
	function->end = field_dec(fields, "end");
	while (function->nr_lines < most && take_pair(&at, &position, &line))
		function->lines[function->nr_lines++] = (struct script_line){ position, line };
	resolver->scripts->bytes += sizeof(*function) + 4 * strlen(text);
	if (!fields->bad)
		map_set(&resolver->scripts->functions, digest, 0, function);
}

void scripts_take(struct resolver *resolver, const char *text)
{
	char *copy = xstrdup(text), *rest = copy;
	struct fields fields;

	while (rest) {
		const char *line = strsep(&rest, "\n"), *pairs = line + strcspn(line, " ");

		if (!fields_parse(&fields, pairs))
			continue;
		if (starts_with(line, "function "))
			take_function(resolver, &fields, line);
		else if (starts_with(line, "interpreter "))
			take_interpreter(resolver, &fields);
	}
	free(copy);
}

void scripts_free(struct scripts *scripts)
{
	map_free(&scripts->functions);
	map_free(&scripts->interpreters);
	map_free(&scripts->frames);
	free(scripts);
}

bool scripts_are_full(const struct resolver *resolver)
{
	return resolver->scripts->bytes > MAX_BYTES;
}

const struct script_function *script_function(const struct resolver *resolver, u64 digest)
{
	return map_get(&resolver->scripts->functions, digest, 0);
}

const struct interpreter *script_interpreter(const struct resolver *resolver,
					     const struct object *object)
{
	return map_get(&resolver->scripts->interpreters, object->key.dev, object->key.inode);
}

bool interpreter_runs_frames(const struct interpreter *interpreter, u64 offset)
{
	for (unsigned int i = 0; i < interpreter->nr_parts; i++) {
		if (offset >= interpreter->loop[i].start && offset < interpreter->loop[i].end)
			return true;
	}
	return false;
}

/* Writers add the file and line where there is a source. Otherwise the name has the file. */
static const struct frame *make_frame(struct resolver *resolver, const char *name,
				      struct object *file, u32 line)
{
	struct frame frame = { .name = name, .object = file, .offset = line, .has_symbol = true };

	if (resolver->options->lines) {
		frame.source = file->key.path;
		frame.line = line;
	} else {
		frame.name = intern_format(&resolver->strings, "%s (%s)", name,
					   basename(file->key.path));
	}
	return resolver_frame(resolver, &frame);
}

static u32 line_at(const struct script_function *function, u32 position)
{
	size_t low = 0, high = function->nr_lines;

	while (high - low > 1) {
		size_t middle = (low + high) / 2;

		if (function->lines[middle].position <= position)
			low = middle;
		else
			high = middle;
	}
	return high ? function->lines[low].line : 0;
}

const struct frame *script_frame(struct resolver *resolver, const struct script_function *function,
				 u32 position)
{
	struct map *frames = &resolver->scripts->frames;
	const struct frame *frame = map_get(frames, (uintptr_t)function, position);

	if (!frame) {
		frame = make_frame(resolver, function->name, function->object,
				   line_at(function, position));
		map_set(frames, (uintptr_t)function, position, (void *)frame);
	}
	return frame;
}

const struct frame *script_frame_again(struct resolver *resolver, const struct frame *frame)
{
	size_t len = strlen(frame->name);
	size_t added = strlen(" ()") + strlen(basename(frame->object->key.path));

	if (frame->source || !frame->has_symbol || len < added)
		return resolver_frame(resolver, frame);
	return make_frame(resolver, intern_bytes(&resolver->strings, frame->name, len - added),
			  frame->object, frame->offset);
}

const struct frame *script_marker(struct resolver *resolver, const struct interpreter *interpreter,
				  const char *what)
{
	return resolver_frame(resolver, &(struct frame){
		.name	= intern_format(&resolver->strings, "[%s: %s]", interpreter->language,
					what),
		.object	= resolver_object(resolver, (struct object_key){ .type = OBJECT_SCRIPT }),
		.offset	= OFFSET_UNKNOWN,
	});
}
