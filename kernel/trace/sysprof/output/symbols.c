// SPDX-License-Identifier: GPL-2.0
/*
 * A lookup in kallsyms takes thousands of instructions. A reader is sampled too, with
 * a deep kernel stack, so on a slow CPU it would be kept busy naming its own frames.
 * So recent names are remembered.
 */
#include <linux/bitops.h>
#include <linux/hash.h>

#include "symbols.h"

#define CACHE_BITS	8

static struct cached_name {
	unsigned long	frame;
	bool		is_return;
	char		name[55];
} cache[1 << CACHE_BITS];

/* Only ever tried, since ftrace_dump() prints from any context. */
static unsigned long cache_busy;

static bool look_up_name(char *name, unsigned long frame, bool is_return)
{
	char *size, *module;

	/* A call that never returns may be the last instruction of its function. */
	if (is_return)
		snprintf(name, KSYM_SYMBOL_LEN, "%pB", (void *)frame);
	else
		snprintf(name, KSYM_SYMBOL_LEN, "%pS", (void *)frame);

	/* "function+offset/size [module]" becomes "function+offset@module". */
	size = strchr(name, '/');
	if (!size)
		return false;
	*size++ = '\0';
	module = strchr(size, '[');
	if (module) {
		*module = '@';
		*strchrnul(module, ']') = '\0';
		memmove(size - 1, module, strlen(module) + 1);
	}
	return true;
}

static bool recall_name(const struct cached_name *slot, char *name, unsigned long frame,
			bool is_return)
{
	bool found;

	if (test_and_set_bit_lock(0, &cache_busy))
		return false;
	found = slot->frame == frame && slot->is_return == is_return && slot->name[0];
	if (found)
		memcpy(name, slot->name, sizeof(slot->name));
	clear_bit_unlock(0, &cache_busy);
	return found;
}

static void remember_name(struct cached_name *slot, const char *name, unsigned long frame,
			  bool is_return)
{
	const char *module = strchr(name, '@');

	/* Another module may be replaced while the cache lives. */
	if (module && (IS_ENABLED(CONFIG_SYSPROF_TRACER) || strcmp(module, "@sysprof")))
		return;
	if (strlen(name) >= sizeof(slot->name) || test_and_set_bit_lock(0, &cache_busy))
		return;
	slot->frame = frame;
	slot->is_return = is_return;
	strscpy(slot->name, name, sizeof(slot->name));
	clear_bit_unlock(0, &cache_busy);
}

/**
 * sysprof_name_frame - name a kernel frame
 * @name: the result: "function+0xoffset", with "@module" if it is in one
 * @frame: the address
 * @is_return: it is a return address
 *
 * Context: Any.
 * Return: False if it has no name.
 */
bool sysprof_name_frame(char name[KSYM_SYMBOL_LEN], unsigned long frame, bool is_return)
{
	struct cached_name *slot = &cache[hash_long(frame, CACHE_BITS)];

	if (!IS_ENABLED(CONFIG_KALLSYMS))
		return false;
	if (recall_name(slot, name, frame, is_return))
		return true;
	if (!look_up_name(name, frame, is_return))
		return false;
	remember_name(slot, name, frame, is_return);
	return true;
}
