// SPDX-License-Identifier: GPL-2.0
/*
 * A guest page-table walker that only looks. KVM's own can fault, and sets the
 * accessed bits. Pages are read through the host's direct map, so a guest cannot
 * have us touch a device that was passed through to it.
 */
#include <linux/mm.h>

#include "guest_memory.h"

#define ADDRESS_MASK	GENMASK_ULL(51, PAGE_SHIFT)
#define PAE_ROOT_MASK	GENMASK(31, 5)
#define PAE_LEVELS	3

static struct page *pin(const struct guest_memory *memory, u64 gpa)
{
	unsigned long hva = memory->vcpu->host_address(gpa);
	struct page *page;

	return hva && get_user_page_fast_only(hva & PAGE_MASK, 0, &page) ? page : NULL;
}

static bool read_entry(const struct guest_memory *memory, u64 gpa, unsigned int size, u64 *entry)
{
	struct page *page = pin(memory, gpa);
	const void *from;

	if (!page)
		return false;
	from = page_address(page) + offset_in_page(gpa);
	*entry = size == sizeof(u64) ? READ_ONCE(*(u64 *)from) : READ_ONCE(*(u32 *)from);
	put_page(page);
	return *entry & _PAGE_PRESENT;
}

/*
 * With page-table isolation, Linux forbids execution in the top-level entries for user
 * memory of its kernel's tables. That says nothing of what user mode may execute.
 */
static bool forbids_execution(struct guest_memory *memory, unsigned int level, u64 entry)
{
	if (!(entry & _PAGE_NX))
		return false;
	if (!memory->from_kernel || level != memory->vcpu->regs.levels)
		return true;
	memory->isolated = true;
	return false;
}

static bool translate(struct guest_memory *memory, u64 virt, bool code, u64 *gpa)
{
	const struct sysprof_guest_regs *regs = &memory->vcpu->regs;
	unsigned int level = regs->levels, bits = level == 2 ? 10 : 9, size = PAGE_SIZE >> bits;
	unsigned int shift = PAGE_SHIFT + level * bits;
	u64 entry, table = regs->cr3 & (level == PAE_LEVELS ? PAE_ROOT_MASK : ADDRESS_MASK);

	if (level > PAE_LEVELS ? !__is_canonical_address(virt, shift) : virt > U32_MAX)
		return false;
	for (*gpa = virt; level; level--) {
		shift -= bits;
		if (!read_entry(memory, table + (virt >> shift & (BIT(bits) - 1)) * size, size,
				&entry))
			return false;
		table = entry & ADDRESS_MASK;
		/* PAE's top level has no permissions. */
		if (level == PAE_LEVELS && regs->levels == PAE_LEVELS)
			continue;
		if ((memory->user && !(entry & _PAGE_USER)) ||
		    (code && forbids_execution(memory, level, entry)))
			return false;
		if (level == 1 || (entry & _PAGE_PSE && (size == sizeof(u64) || regs->pse))) {
			*gpa = (table & ~(BIT_ULL(shift) - 1)) | (virt & (BIT_ULL(shift) - 1));
			break;
		}
	}
	return true;
}

static const void *map(struct guest_memory *memory, u64 virt, bool code)
{
	struct guest_page *recent = &memory->recent[code];
	u64 gpa;

	if (!recent->page || recent->virt != (virt & PAGE_MASK)) {
		if (recent->page)
			put_page(recent->page);
		recent->virt = virt & PAGE_MASK;
		recent->page = --memory->budget >= 0 && translate(memory, virt, code, &gpa) ?
			       pin(memory, gpa) : NULL;
	}
	return recent->page ? page_address(recent->page) + offset_in_page(virt) : NULL;
}

bool sysprof_guest_read(struct guest_memory *memory, u64 addr, void *buf, size_t len, bool code)
{
	while (len) {
		size_t part = min_t(size_t, len, PAGE_SIZE - offset_in_page(addr));
		const void *from = map(memory, addr, code);

		if (!from)
			return false;
		memcpy(buf, from, part);
		buf += part;
		addr += part;
		len -= part;
	}
	return true;
}

void sysprof_guest_release(struct guest_memory *memory)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(memory->recent); i++) {
		if (memory->recent[i].page)
			put_page(memory->recent[i].page);
		memory->recent[i].page = NULL;
	}
}
