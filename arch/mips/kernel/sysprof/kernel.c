// SPDX-License-Identifier: GPL-2.0
/*
 * The sysprof tracer's kernel stack walk.
 *
 * unwind_stack() needs KALLSYMS, which small routers leave out, and cannot tell
 * reaching the root from getting lost. This walk gets its rules from the scanner
 * that reads user code, and needs to know only where the entry code is.
 *
 * A wrong rule must do no harm: every read lies in kernel text, or in the live
 * part of this CPU's interrupt stack or of the current task's.
 */
#include <linux/hash.h>
#include <linux/kallsyms.h>
#include <linux/module.h>
#include <linux/sched/task_stack.h>
#include <linux/slab.h>
#include <linux/sysprof.h>
#include <linux/sysprof_unwind.h>

#include <asm/irq.h>
#include <asm/sections.h>
#include <asm/unistd.h>

/* Decoded instructions for one sample. Unlike a user walk, this one cannot wait. */
#define SCAN_BUDGET	8192

/* A system call is not this deep, so a walk that is has lost its way. */
#define MAX_RECOVERY_FRAMES	128

/* The numbers that each ABI has for its system calls. */
#define NR_ABI_SYSCALLS		1000

#define CACHE_WAYS	4
#define CACHE_SET_BITS	(CONFIG_SYSPROF_RULE_CACHE_SHIFT - 2)
/* An entry is for one aligned block of code, and has a bit for each halfword. */
#define BLOCK_SIZE_MASK	63UL

/* What kernel_entry leaves below the boot thread's registers. */
#define BOOT_ARG_SPACE	(4 * sizeof(long))

#define RULE_FROM_FP	BIT(0)	/* the frame hangs on s8, not on sp */
#define RULE_FP_LOST	BIT(1)	/* the caller's s8 is nowhere to be found */
#define RULE_NONE	BIT(2)	/* there is no way out of this frame */
#define RULE_BAD	BIT(3)	/* the address is not a return address */
#define RULE_BUDGET	BIT(4)	/* the search was cut short */
#define RULE_ENTRY	BIT(5)	/* entry code, whose frame is a struct pt_regs */

/* No slot is at an odd place. */
#define SLOT_LOST	1

/**
 * struct frame_rule - as much of &struct sysprof_rule as kernel code needs
 * @size: from the base register up to the caller's stack pointer
 * @ra_slot: from there down to the return address; 0 if that is in @ra_reg
 * @fp_slot: likewise for the caller's s8; 0 if that is not on the stack
 * @s1_slot: likewise for its s1, or %SLOT_LOST; only user frames hang on that
 * @ra_reg: a register of an interrupted frame
 * @flags: RULE_*
 */
struct frame_rule {
	u16	size;
	u16	ra_slot;
	u8	fp_slot;
	u8	s1_slot;
	u8	ra_reg;
	u8	flags;
};

struct cached_rule {
	unsigned long		key;
	u32			where;
	struct frame_rule	rule;
};

struct rule_set {
	struct cached_rule	ways[CACHE_WAYS];
};

#define CACHE_BYTES	(sizeof(struct rule_set) << CACHE_SET_BITS)

/* Touched only by its own CPU's timer interrupt, and there for as long as that runs. */
static DEFINE_PER_CPU(struct rule_set *, rule_cache);
static DEFINE_PER_CPU(int, cache_generation);
static atomic_t text_generation __read_mostly;

/**
 * struct kernel_walk - the frame that a walk has reached
 * @pc: its address
 * @sp: its stack pointer
 * @fp: its s8; 0 if unknown
 * @top: where the stack that @sp is on ends
 * @regs: its registers if it was interrupted; NULL if @pc is a return address
 */
struct kernel_walk {
	unsigned long		pc;
	unsigned long		sp;
	unsigned long		fp;
	unsigned long		top;
	const struct pt_regs	*regs;
};

/* What outlasts a frame, and is needed only to find a new rule. */
struct rule_search {
	struct rule_set		*cache;
	int			budget;
	struct frame_rule	uncached;
};

static int read_text(struct sysprof_code *code, unsigned long addr, void *buf, size_t len)
{
	if (addr < code->start || addr > code->end || len > code->end - addr)
		return -EFAULT;
	memcpy(buf, (const void *)addr, len);
	return 0;
}

/* A module that is found stays mapped for as long as interrupts are off. */
static bool find_text(struct sysprof_code *code, unsigned long pc)
{
	if (is_kernel_text(pc)) {
		code->start = (unsigned long)_stext;
		code->end = (unsigned long)_etext;
	} else if (core_kernel_text(pc)) {
		code->start = (unsigned long)_sinittext;
		code->end = (unsigned long)_einittext;
	} else {
#ifdef CONFIG_MODULES
		const struct module *mod = __module_text_address(pc);
		const struct module_memory *text;

		if (!mod)
			return false;
		text = &mod->mem[within_module_core(pc, mod) ? MOD_TEXT : MOD_INIT_TEXT];
		code->start = (unsigned long)READ_ONCE(text->base);
		code->end = code->start + READ_ONCE(text->size);
#endif
	}
	return pc >= code->start && pc < code->end;
}

/* How far below the caller's stack pointer a value is saved; 0 if it is not. */
static u16 slot_of(const struct sysprof_rule *rule, unsigned int how, s32 off)
{
	if (how == (rule->cfa | SYSPROF_LOAD))
		off -= rule->cfa_off;
	else if (how != (SYSPROF_BASE_CFA | SYSPROF_LOAD))
		return 0;
	return off < 0 && off > -THREAD_SIZE && IS_ALIGNED(off, sizeof(long)) ? -off : 0;
}

/* The same for a frame register, which is saved near the top of the frame if at all. */
static u8 frame_reg_slot(const struct sysprof_rule *rule, unsigned int i)
{
	u16 slot = slot_of(rule, rule->fp[i], rule->fp_off[i]);

	if (rule->fp[i] == SYSPROF_BASE_FP0 + i && !rule->fp_off[i])
		return 0;
	return slot && slot <= U8_MAX ? slot : SLOT_LOST;
}

static struct frame_rule narrow_rule(const struct sysprof_rule *rule, bool interrupted)
{
	const struct frame_rule none = { .flags = RULE_NONE };
	struct frame_rule narrow = {
		.size		= rule->cfa_off,
		.ra_slot	= slot_of(rule, rule->ra, rule->ra_off),
		.fp_slot	= frame_reg_slot(rule, 0),
		.s1_slot	= frame_reg_slot(rule, 1),
	};

	if (narrow.fp_slot == SLOT_LOST) {
		narrow.fp_slot = 0;
		narrow.flags |= RULE_FP_LOST;
	}
	if (rule->flags || rule->cfa_add || narrow.size != rule->cfa_off ||
	    !IS_ALIGNED(narrow.size, sizeof(long)))
		return none;
	if (rule->cfa == SYSPROF_BASE_FP0)
		narrow.flags |= RULE_FROM_FP;
	else if (rule->cfa != SYSPROF_BASE_SP ||
		 max_t(u16, narrow.ra_slot, narrow.fp_slot) > narrow.size)
		return none;

	if (!narrow.ra_slot) {
		if (!interrupted || rule->ra_off || rule->ra < SYSPROF_BASE_REG ||
		    rule->ra >= SYSPROF_BASE_REG + 32)
			return none;
		narrow.ra_reg = rule->ra - SYSPROF_BASE_REG;
	}
	return narrow;
}

static struct frame_rule no_rule(enum sysprof_stop stop, bool interrupted)
{
	return (struct frame_rule){
		.flags = stop == SYSPROF_BUDGET ? RULE_BUDGET :
			 stop == SYSPROF_BAD_ADDRESS && !interrupted ? RULE_BAD : RULE_NONE,
	};
}

static __always_inline unsigned long cache_key(unsigned long pc, bool interrupted)
{
	return (pc & ~BLOCK_SIZE_MASK) | interrupted;
}

static __always_inline unsigned int cache_bit(unsigned long pc)
{
	return (pc & BLOCK_SIZE_MASK) / sizeof(u16);
}

static __always_inline struct cached_rule *cache_ways(struct rule_set *cache, unsigned long key)
{
	return cache[hash_32(key, CACHE_SET_BITS)].ways;
}

/* Most of a block has one rule, so its addresses gather in one entry. */
static void cache_rule(struct rule_set *cache, unsigned long pc, bool interrupted,
		       const struct sysprof_span *span, const struct frame_rule *rule)
{
	unsigned long key = cache_key(pc, interrupted);
	struct cached_rule *ways = cache_ways(cache, key);
	u32 where = GENMASK(cache_bit(min(span->last, pc | BLOCK_SIZE_MASK)),
			    cache_bit(max(span->first, pc & ~BLOCK_SIZE_MASK)));
	unsigned int i;

	for (i = 0; i < CACHE_WAYS; i++) {
		if (ways[i].key == key && !memcmp(&ways[i].rule, rule, sizeof(*rule))) {
			ways[i].where |= where;
			return;
		}
	}
	for (i = CACHE_WAYS - 1; i; i--)
		ways[i] = ways[i - 1];
	ways[0] = (struct cached_rule){ key, where, *rule };
}

static bool in_entry_code(unsigned long pc)
{
	return pc - (unsigned long)__entry_text_start <
	       (unsigned long)(__entry_text_end - __entry_text_start);
}

static noinline const struct frame_rule *scan_for_rule(struct rule_search *search,
						       unsigned long pc, bool interrupted)
{
	static const struct sysprof_tables no_tables;
	struct sysprof_code code = {
		.read	= read_text,
		.budget	= search->budget,
		.word	= sizeof(long),
		.abi	= sysprof_abi_of_cpu() |
			  (IS_ENABLED(CONFIG_64BIT) ? SYSPROF_ABI_N64 : SYSPROF_ABI_O32),
	};
	struct frame_rule *rule = &search->uncached;
	struct sysprof_span span = { pc, pc };
	struct sysprof_rule found;
	enum sysprof_stop stop;

	if (!find_text(&code, pc)) {
		/* Execution can stop in generated code, such as BPF's. */
		*rule = no_rule(SYSPROF_BAD_ADDRESS, interrupted);
		return rule;
	}

	if (in_entry_code(pc)) {
		*rule = (struct frame_rule){ .flags = RULE_ENTRY };
	} else {
		stop = sysprof_find_rule(&code, &no_tables, pc, interrupted, &found, &span);
		*rule = stop ? no_rule(stop, interrupted) : narrow_rule(&found, interrupted);
	}
	search->budget = code.budget;

	/* Nothing gives notice when the kernel's own init code is freed. */
	if (!(rule->flags & RULE_BUDGET) && !is_kernel_inittext(pc))
		cache_rule(search->cache, pc, interrupted, &span, rule);
	return rule;
}

static __always_inline const struct frame_rule *cached_rule(struct rule_set *cache,
							    unsigned long pc, bool interrupted)
{
	unsigned long key = cache_key(pc, interrupted);
	const struct cached_rule *way = cache_ways(cache, key);
	unsigned int i;

#pragma GCC unroll 4
	for (i = 0; i < CACHE_WAYS; i++)
		if (way[i].key == key && (way[i].where >> cache_bit(pc)) & 1)
			return &way[i].rule;
	return NULL;
}

static struct rule_set *current_cache(void)
{
	struct rule_set *cache = READ_ONCE(*this_cpu_ptr(&rule_cache));
	int generation = atomic_read(&text_generation);

	if (unlikely(__this_cpu_read(cache_generation) != generation)) {
		memset(cache, 0, CACHE_BYTES);
		__this_cpu_write(cache_generation, generation);
	}
	return cache;
}

static unsigned long task_stack_top(void)
{
	return (unsigned long)task_pt_regs(current);
}

static unsigned long irq_stack_top(void)
{
	return (unsigned long)irq_stack[smp_processor_id()] + IRQ_STACK_START;
}

/* Moves to the frame that @regs were saved from. */
static __always_inline enum sysprof_stop resume_at(struct kernel_walk *walk,
						   const struct pt_regs *regs)
{
	walk->regs = regs;
	walk->pc = regs->cp0_epc;
	walk->sp = regs->regs[GPR_SP];
	walk->fp = regs->regs[GPR_S8];

	if (!IS_ALIGNED(walk->sp, sizeof(long)))
		return SYSPROF_UNREADABLE;
	walk->top = task_stack_top();
	if (walk->sp >= (unsigned long)task_stack_page(current) && walk->sp <= walk->top)
		return SYSPROF_OK;
	walk->top = irq_stack_top();
	return walk->top - walk->sp <= IRQ_STACK_START ? SYSPROF_OK : SYSPROF_UNREADABLE;
}

/*
 * Wherever entry code makes a call or lets interrupts in, its stack pointer is
 * at the registers that it saved, or else at the top of the interrupt stack.
 */
static __always_inline enum sysprof_stop leave_entry_code(struct kernel_walk *walk, bool softirq)
{
	const struct pt_regs *regs;

	if (walk->sp == irq_stack_top()) {
		if (softirq)
			return SYSPROF_ROOT;
		walk->sp = *(const unsigned long *)walk->sp;
		walk->top = task_stack_top();
		if (walk->sp < (unsigned long)task_stack_page(current) || walk->sp > walk->top ||
		    !IS_ALIGNED(walk->sp, sizeof(long)))
			return SYSPROF_UNREADABLE;
	}
	/* A system call, an exception in user mode, or a new thread. */
	if (walk->sp == task_stack_top())
		return SYSPROF_ROOT;

	if (walk->top - walk->sp < sizeof(*regs))
		return SYSPROF_UNREADABLE;
	/* In kernel mode, an exception saves them just below the frame that it stopped. */
	regs = (const struct pt_regs *)walk->sp;
	if (regs->regs[GPR_SP] != (unsigned long)(regs + 1) || user_mode(regs))
		return SYSPROF_NO_RULE;
	return resume_at(walk, regs);
}

static __always_inline enum sysprof_stop leave_frame(struct kernel_walk *walk,
						     const struct frame_rule *rule)
{
	unsigned long cfa = walk->sp + rule->size, size;

	if (unlikely(rule->flags)) {
		if (rule->flags & RULE_BUDGET)
			return SYSPROF_BUDGET;
		if (rule->flags & RULE_NONE)
			return SYSPROF_NO_RULE;
		if (rule->flags & RULE_FROM_FP) {
			if (!walk->fp)
				return SYSPROF_NO_RULE;
			cfa = walk->fp + rule->size;
			if (cfa < walk->sp || !IS_ALIGNED(cfa, sizeof(long)))
				return SYSPROF_NO_PROGRESS;
		}
		if (rule->flags & RULE_FP_LOST)
			walk->fp = 0;
	}

	size = cfa - walk->sp;
	if (unlikely(cfa > walk->top || rule->ra_slot > size || rule->fp_slot > size))
		return SYSPROF_UNREADABLE;
	if (likely(rule->ra_slot))
		walk->pc = *(const unsigned long *)(cfa - rule->ra_slot);
	else
		walk->pc = walk->regs->regs[rule->ra_reg];
	if (rule->fp_slot)
		walk->fp = *(const unsigned long *)(cfa - rule->fp_slot);
	walk->sp = cfa;
	walk->regs = NULL;
	return SYSPROF_OK;
}

/*
 * Most frames are those of calls, hang on sp, and have their rule in the cache.
 * Steps out of these, and returns where their addresses end.
 */
static noinline unsigned long *leave_calls(struct kernel_walk *walk, struct rule_set *cache,
					   unsigned long *next, const unsigned long *end)
{
	unsigned long pc = walk->pc, sp = walk->sp, top = walk->top;

	while (next < end) {
		const struct frame_rule *rule = cached_rule(cache, pc, false);
		unsigned long cfa;

		if (unlikely(!rule || rule->flags))
			break;
		cfa = sp + rule->size;
		if (unlikely(cfa > top))
			break;
		*next++ = pc;
		pc = *(const unsigned long *)(cfa - rule->ra_slot);
		if (rule->fp_slot)
			walk->fp = *(const unsigned long *)(cfa - rule->fp_slot);
		sp = cfa;
	}
	walk->pc = pc;
	walk->sp = sp;
	return next;
}

/*
 * Nothing calls an idle thread's first function: start_kernel(), whose code is
 * long gone, or start_secondary(), whose frame is the stack's first.
 */
static __always_inline bool at_idle_root(const struct kernel_walk *walk)
{
	return is_idle_task(current) && walk->top == task_stack_top() &&
	       (is_kernel_inittext(walk->pc) || walk->top - walk->sp <= BOOT_ARG_SPACE);
}

enum sysprof_stop sysprof_arch_walk_kernel(struct pt_regs *regs, bool softirq,
					   unsigned long *frames, unsigned int *nr)
{
	unsigned long *next = frames, *end = frames + *nr;
	struct rule_set *cache = current_cache();
	struct rule_search search = { .cache = cache, .budget = SCAN_BUDGET };
	const struct frame_rule *rule;
	struct kernel_walk walk;
	enum sysprof_stop stop;

	stop = resume_at(&walk, regs);
	if (unlikely(stop))
		*next++ = walk.pc;

	while (!stop) {
		if (!walk.regs)
			next = leave_calls(&walk, cache, next, end);
		rule = cached_rule(cache, walk.pc, walk.regs) ?:
		       scan_for_rule(&search, walk.pc, walk.regs);
		if (unlikely(rule->flags & RULE_BAD)) {
			stop = SYSPROF_BAD_ADDRESS;
			break;
		}
		if (unlikely(next == end)) {
			stop = SYSPROF_DEPTH;
			break;
		}
		*next++ = walk.pc;
		stop = rule->flags & RULE_ENTRY ? leave_entry_code(&walk, softirq) :
						  leave_frame(&walk, rule);
	}
	*nr = next - frames;
	return unlikely(stop > SYSPROF_DEPTH) && at_idle_root(&walk) ? SYSPROF_ROOT : stop;
}

/*
 * v0 has the call's number until its result takes that place. A new thread and
 * sigreturn() leave the kernel with other values in s8 and s1 than the program's.
 */
static bool syscall_under_way(void)
{
	unsigned long number = task_pt_regs(current)->regs[GPR_V0];

	return number >= __NR_O32_Linux && number < __NR_N32_Linux + NR_ABI_SYSCALLS;
}

/*
 * A system call leaves s8 and s1 in their registers. So their values in the frame
 * of the entry code, which the walk ends at, are the program's.
 */
void sysprof_arch_recover_regs(struct task_struct *task, struct pt_regs *regs,
			       struct sysprof_frame *state)
{
	struct rule_search search = { .cache = current_cache(), .budget = SCAN_BUDGET };
	unsigned long s1 = regs ? regs->regs[GPR_S1] : 0;
	unsigned int known = BIT(0) | BIT(1);
	const struct frame_rule *rule;
	struct kernel_walk walk;
	unsigned long sp;

	if (!regs || state->fp_known || !syscall_under_way() ||
	    resume_at(&walk, regs))
		return;
	for (int frames = 0; ; frames++) {
		if (frames == MAX_RECOVERY_FRAMES)
			return;
		rule = cached_rule(search.cache, walk.pc, walk.regs) ?:
		       scan_for_rule(&search, walk.pc, walk.regs);
		if (rule->flags & RULE_ENTRY) {
			if (walk.sp == task_stack_top())
				break;
			/* A fault or an interrupt inside the call has saved them all. */
			if (leave_entry_code(&walk, false))
				return;
			s1 = walk.regs->regs[GPR_S1];
			known = BIT(0) | BIT(1);
			continue;
		}

		sp = walk.sp;
		if (rule->flags & RULE_BAD || leave_frame(&walk, rule))
			return;
		if (rule->flags & RULE_FP_LOST)
			known &= ~BIT(0);
		else if (rule->fp_slot)
			known |= BIT(0);
		if (rule->s1_slot == SLOT_LOST || rule->s1_slot > walk.sp - sp) {
			known &= ~BIT(1);
		} else if (rule->s1_slot) {
			s1 = *(const unsigned long *)(walk.sp - rule->s1_slot);
			known |= BIT(1);
		}
	}
	state->fp[0] = walk.fp;
	state->fp[1] = s1;
	state->fp_known = known;
}

/*
 * No code of a module runs before it is announced as coming, none of its init
 * code once it is live, and none at all once it is going.
 */
static int module_changed(struct notifier_block *block, unsigned long state, void *mod)
{
	atomic_inc(&text_generation);
	return NOTIFY_OK;
}

static struct notifier_block module_block = {
	.notifier_call = module_changed,
};

/*
 * Once and for all: the tracer is started under trace_types_lock, which ftrace's
 * own notifier takes under the lock of this chain.
 */
static int __init watch_modules(void)
{
	return register_module_notifier(&module_block);
}
core_initcall(watch_modules);

int sysprof_arch_start(void)
{
	struct rule_set *cache;
	int cpu;

	for_each_possible_cpu(cpu) {
		cache = kvzalloc_node(CACHE_BYTES, GFP_KERNEL, cpu_to_node(cpu));
		if (!cache) {
			sysprof_arch_stop();
			return -ENOMEM;
		}
		per_cpu(rule_cache, cpu) = cache;
	}
	return 0;
}

void sysprof_arch_stop(void)
{
	int cpu;

	for_each_possible_cpu(cpu) {
		kvfree(per_cpu(rule_cache, cpu));
		per_cpu(rule_cache, cpu) = NULL;
	}
}
