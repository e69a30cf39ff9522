// SPDX-License-Identifier: GPL-2.0
/*
 * A guest's own samples take the place of those that its host took of it. They
 * go under the same vCPU threads, with the guest's thread as their outermost
 * frame, and are moved onto the host's clock so that both begin together.
 */
#include <stdlib.h>
#include <sys/stat.h>

#include "input/guests.h"
#include "model/sink.h"

/* Wherever code is loaded, it keeps its place in a page. */
#define PAGE_SIZE	4096
/* A recording is a VM's if this share of what the host saw there is in it. */
#define LEAST_LIKENESS	0.5

struct vm {
	const struct thread	*thread;	/* any of its vCPUs */
	u64			places[PAGE_SIZE];
	u64			nr_places;
	const char		*path;		/* of its own recording */
	struct vm		*next;
};

struct merge {
	struct sink	sink;
	struct vm	*vms;
	struct vm	*vm;		/* whose recording is being read */
	struct map	vcpus;		/* threads, by VM and vCPU */
	struct map	stacks;		/* the host's copies of the guest's */
	s64		shift;
	bool		shifted;
	sample_fn	fn;
	void		*data;
};

static struct vm *find_vm(struct merge *merge, int pid)
{
	struct vm *vm = merge->vms;

	while (vm && vm->thread->vm != pid)
		vm = vm->next;
	return vm;
}

static unsigned int place_of(const struct frame *frame)
{
	const struct object_key *key = &frame->object->key;

	return (frame->offset + (key->type == OBJECT_KERNEL ? key->machine->stext : 0)) % PAGE_SIZE;
}

static int survey_host(const struct sample *sample, void *data)
{
	const struct thread *thread = sample->thread;
	struct merge *merge = data;
	struct vm *vm;

	if (thread->context != CONTEXT_GUEST)
		return 0;
	vm = find_vm(merge, thread->vm);
	if (!vm) {
		vm = xcalloc(1, sizeof(*vm));
		vm->thread = thread;
		vm->next = merge->vms;
		merge->vms = vm;
	}
	for (const struct stack *stack = sample->stack; stack; stack = stack->caller) {
		vm->places[place_of(stack->frame)]++;
		vm->nr_places++;
	}
	return 0;
}

static int survey_guest(const struct sample *sample, void *data)
{
	struct vm *seen = data;

	for (const struct stack *stack = sample->stack; stack; stack = stack->caller) {
		if (stack->frame->offset == OFFSET_UNKNOWN)
			continue;
		seen->places[place_of(stack->frame)]++;
		seen->nr_places++;
	}
	return 0;
}

/* Reads a file only to look at it. Its warnings come when it is read for good. */
static int survey(struct source *source, const char *path, sample_fn fn, void *data)
{
	int err;

	quiet_warnings = true;
	err = source_read(source, path, fn, data);
	quiet_warnings = false;
	return err;
}

/* The share of the host's frames of @vm whose place is common in the recording too. */
static double likeness(const struct vm *vm, const struct vm *seen)
{
	u64 shared = 0;

	for (unsigned int place = 0; place < PAGE_SIZE; place++) {
		if (seen->places[place] * PAGE_SIZE > seen->nr_places)
			shared += vm->places[place];
	}
	return vm->nr_places ? (double)shared / vm->nr_places : 0;
}

static struct vm *match_vm(struct merge *merge, const char *path)
{
	struct source *source = source_new(&(const struct name_options){});
	struct vm *seen = xcalloc(1, sizeof(*seen)), *found = NULL;
	int err = survey(source, path, survey_guest, seen), alike = 0;

	for (struct vm *vm = merge->vms; vm; vm = vm->next) {
		if (!vm->path && likeness(vm, seen) >= LEAST_LIKENESS) {
			found = vm;
			alike++;
		}
	}
	source_free(source);
	free(seen);
	if (err)
		return NULL;
	if (alike == 1) {
		notice("taking %s for the recording of VM %d", path, found->thread->vm);
		return found;
	}
	fail("cannot tell whose recording %s is; give it as PID=%s, NAME=%s or host=%s", path, path,
	     path, path);
	return NULL;
}

static bool is_file(const char *path)
{
	struct stat st;

	return !stat(path, &st) && S_ISREG(st.st_mode) && st.st_size;
}

/* Sets *@path to the file if it is a host's, and to NULL if it is now a VM's. */
static int assign(struct merge *merge, const char **path)
{
	const char *arg = *path, *equals = is_file(arg) ? NULL : strchr(arg, '=');
	char *label = equals ? strndupa(arg, MIN(equals - arg, NAME_MAX)) : NULL;
	struct vm *vm = merge->vms;

	*path = equals ? equals + 1 : arg;
	if (label ? !strcmp(label, "host") : !vm || !is_file(arg))
		return 0;
	while (label && vm && strcmp(vm->thread->vm_name, label) &&
	       (label[strspn(label, "0123456789")] || atoi(label) != vm->thread->vm))
		vm = vm->next;
	if (label && !vm)
		return fail("the first file has no samples of a VM with the PID or name %s", label);
	vm = label ? vm : match_vm(merge, arg);
	if (!vm)
		return -1;
	if (vm->path)
		return fail("VM %d has two recordings, %s and %s", vm->thread->vm, vm->path, *path);
	vm->path = *path;
	*path = NULL;
	return 0;
}

static int take_host_sample(const struct sample *sample, void *data)
{
	const struct thread *thread = sample->thread;
	struct merge *merge = data;
	const struct vm *vm = thread->context == CONTEXT_GUEST ? find_vm(merge, thread->vm) : NULL;

	if (!vm || !vm->path)
		return merge->fn(sample, merge->data);
	map_set(&merge->vcpus, thread->vm, thread->vcpu, (void *)thread);
	totals_sample(merge->sink.totals, sample, -1);
	return 0;
}

static const struct frame *copy_frame(struct resolver *resolver, struct frame frame)
{
	struct strings *strings = &resolver->strings;

	frame.name = intern(strings, frame.name);
	frame.source = frame.source ? intern(strings, frame.source) : NULL;
	frame.object = resolver_object(resolver, (struct object_key){
		.path = intern(strings, frame.file),
	});
	frame.kind = frame_in_kernel(&frame) ? FRAME_GUEST_KERNEL : FRAME_GUEST_USER;
	frame.offset = OFFSET_UNKNOWN;
	frame.file = NULL;
	frame.inner = NULL;
	return resolver_frame(resolver, &frame);
}

static const struct stack *copy_stack(struct merge *merge, const struct thread *thread,
				      const struct stack *stack)
{
	const struct stack *copy = map_get(&merge->stacks, (uintptr_t)thread, (uintptr_t)stack);
	struct resolver *resolver = merge->sink.resolver;
	struct frame frame = { .name = thread->comm, .file = "", .has_symbol = true };

	if (copy)
		return copy;
	copy = resolver_push(resolver, stack ? copy_stack(merge, thread, stack->caller) : NULL,
			     copy_frame(resolver, stack ? *stack->frame : frame));
	map_set(&merge->stacks, (uintptr_t)thread, (uintptr_t)stack, (void *)copy);
	return copy;
}

static int take_guest_sample(const struct sample *own, void *data)
{
	struct merge *merge = data;
	const struct thread *any = merge->vm->thread;
	struct strings *strings = &merge->sink.resolver->strings;
	struct sample sample = *own;

	if (!merge->shifted)
		merge->shift = merge->sink.totals->start - own->time;
	merge->shifted = true;
	sample.time += merge->shift;
	if (own->thread->context == CONTEXT_OVERHEAD) {
		sample.thread = resolver_thread(merge->sink.resolver, (struct thread){
			.comm = intern(strings, own->thread->comm), .context = CONTEXT_OVERHEAD,
		});
		sink_sample(&merge->sink, &sample);
		return merge->sink.stopped;
	}
	sample.stack = copy_stack(merge, own->thread, own->stack);
	sample.thread = map_get(&merge->vcpus, any->vm, own->cpu) ?:
			resolver_thread(merge->sink.resolver, (struct thread){
		.comm = intern_format(strings, "CPU %u/KVM", own->cpu),
		.cgroup = intern(strings, any->cgroup), .vm_name = intern(strings, any->vm_name),
		.pid = any->pid, .tid = any->pid, .ns_pid = any->ns_pid, .vm = any->vm,
		.vcpu = own->cpu, .context = CONTEXT_GUEST,
	});
	sink_sample(&merge->sink, &sample);
	return merge->sink.stopped;
}

static int read_guest(struct merge *merge, struct vm *vm)
{
	const struct name_options *host = merge->sink.resolver->options;
	struct name_options options = {
		.sysroots	= { guest_file(&host->guest_sysroots, vm->thread->vm) },
		.kallsyms	= guest_file(&host->guest_kallsyms, vm->thread->vm),
		.inlines	= host->inlines, .lines = host->lines, .mangled = host->mangled,
	};
	struct totals *sum = merge->sink.totals;
	const struct totals *own;
	struct source *source;
	int err;

	options.nr_sysroots = !!options.sysroots[0];
	source = source_new(&options);
	if (!source)
		return -1;
	merge->vm = vm;
	merge->shifted = false;
	err = source_read(source, vm->path, take_guest_sample, merge);
	own = source_totals(source);
	sum->lost += own->lost;
	sum->waits_lost += own->waits_lost;
	sum->throttled += own->throttled;
	sum->missing += own->missing;
	sum->torn += own->torn;
	map_free(&merge->stacks);
	merge->stacks = (struct map){};
	source_free(source);
	return err;
}

int source_read_all(struct source *source, const char * const *args, int nr,
		    void (*begin)(const char *path, void *data), sample_fn fn, void *data)
{
	struct merge merge = { .fn = fn, .data = data };
	struct source *surveyed = source_new(&(const struct name_options){});
	const char **paths = memcpy(xcalloc(nr, sizeof(*paths)), args, nr * sizeof(*paths));
	int err = nr > 1 && is_file(*args) ? survey(surveyed, *args, survey_host, &merge) : 0;
	struct vm *vm;

	sink_begin(&merge.sink, source, fn, data);
	for (int i = 1; !err && i < nr; i++)
		err = assign(&merge, &paths[i]);
	for (int i = 0; !err && i < nr; i++) {
		if (!paths[i])
			continue;
		begin(paths[i], data);
		err = source_read(source, paths[i], take_host_sample, &merge);
		interrupted = 0;
	}
	while ((vm = merge.vms)) {
		err = err ?: vm->path ? read_guest(&merge, vm) : 0;
		merge.vms = vm->next;
		free(vm);
	}
	map_free(&merge.vcpus);
	source_free(surveyed);
	free(paths);
	return err;
}
