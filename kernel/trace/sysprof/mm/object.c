// SPDX-License-Identifier: GPL-2.0
/*
 * The table of code objects.
 *
 * An object is made from the page cache, never from a process's memory, so every
 * process that maps the file can share its tables and its cached rules. The table
 * keeps the objects of the files that were met last, so a program that is run
 * again starts with the rules of its last run.
 */
#include <linux/hashtable.h>
#include <linux/mm.h>
#include <linux/random.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/sysprof_cache.h>
#include <linux/sysprof_elf.h>

#include "object.h"
#include "reader.h"

/* The table's bounds: one object for every eight rules that the cache has for a CPU... */
#define MAX_OBJECTS	BIT(CONFIG_SYSPROF_RULE_CACHE_SHIFT - 3)
/* ...and for all indexes, in the table or not, this much or 1/128 of the memory. */
#define MAX_INDEX_BYTES	SZ_16M

/* Enough for a rule finder to index the tables of a very large program. */
#define OPEN_BUDGET	(1 << 22)

/* Position-independent files are linked at 0, which a rule finder takes for no address. */
#define PIC_BASE	0x40000000UL

struct sysprof_index {
	struct rcu_head	rcu;
	size_t		size;
	unsigned long	data[];
};

/* Guards the table, its order and its length. Taken last. */
static DEFINE_SPINLOCK(objects_lock);
static DEFINE_HASHTABLE(objects, 8);
static LIST_HEAD(objects_lru);
static unsigned int nr_objects;
static bool objects_open;

static atomic_long_t index_bytes;

/**
 * sysprof_new_key - take a key for the rule cache
 *
 * Context: Any.
 * Return: A key that was never given out before; 0 if there are no more.
 */
unsigned long sysprof_new_key(void)
{
	static atomic_long_t last_key;

	if (atomic_long_read(&last_key) >= SYSPROF_KEY_KERNEL / 2)
		return 0;
	return atomic_long_inc_return(&last_key);
}

/**
 * sysprof_object_put - drop a reference
 * @object: the object, or NULL. It lasts for an RCU grace period more.
 *
 * Context: Process. Does not sleep.
 */
void sysprof_object_put(struct sysprof_object *object)
{
	if (!object || !refcount_dec_and_test(&object->users))
		return;
	if (object->index) {
		atomic_long_sub(object->index->size, &index_bytes);
		kvfree_rcu(object->index, rcu);
	}
	kfree_rcu(object, rcu);
}

static void evict_object(struct sysprof_object *object)
{
	lockdep_assert_held(&objects_lock);

	hash_del(&object->node);
	list_del(&object->lru);
	nr_objects--;
	sysprof_object_put(object);
}

/*
 * Makes room by evicting the indexed objects that nobody has mapped, oldest first.
 * An index that a file can do without evicts none, and leaves half of the room free.
 */
static bool reserve_index(size_t size, bool spare)
{
	size_t limit = min_t(u64, MAX_INDEX_BYTES, (u64)totalram_pages() * PAGE_SIZE / 128);
	struct sysprof_object *object, *next;
	bool fits;

	if (size > limit || (spare && atomic_long_read(&index_bytes) + size > limit / 2))
		return false;
	spin_lock(&objects_lock);
	list_for_each_entry_safe(object, next, &objects_lru, lru) {
		if (atomic_long_read(&index_bytes) <= limit - size)
			break;
		if (object->index && refcount_read(&object->users) == 1)
			evict_object(object);
	}
	fits = atomic_long_read(&index_bytes) <= limit - size;
	if (fits)
		atomic_long_add(size, &index_bytes);
	spin_unlock(&objects_lock);
	return fits;
}

struct object_reader {
	struct sysprof_reader	reader;
	struct sysprof_object	*object;
};

static void *alloc_index(struct sysprof_code *code, size_t size, bool spare)
{
	struct sysprof_object *object = container_of(code, struct object_reader,
						     reader.code)->object;
	struct sysprof_index *index;

	if (object->index || !reserve_index(size, spare))
		return NULL;
	index = kvmalloc(sizeof(*index) + size, GFP_KERNEL | __GFP_NOWARN);
	if (!index) {
		atomic_long_sub(size, &index_bytes);
		return NULL;
	}
	index->size = size;
	object->index = index;
	return index->data;
}

/* Keeps the segments that the kernel could map, and that fit in an address space. */
static void read_loads(struct sysprof_object *object, struct sysprof_elf *elf)
{
	struct sysprof_elf_segment segment;
	unsigned long base = 0;
	unsigned int i;

	for (i = 0; object->nr_loads < SYSPROF_MAX_LOADS && sysprof_elf_segment(elf, i, &segment);
	     i++) {
		struct sysprof_load *load = &object->loads[object->nr_loads];

		if (segment.type != PT_LOAD || !segment.size ||
		    offset_in_page(segment.addr - segment.offset))
			continue;
		if (!object->nr_loads) {
			base = segment.addr > segment.offset ? 0 : PIC_BASE;
			object->image = base + segment.addr - segment.offset;
		}
		if (check_add_overflow(segment.addr, base, &load->start) ||
		    check_add_overflow(load->start, segment.size, &load->end) ||
		    load->end > PAGE_MASK)
			continue;
		load->offset = segment.offset;
		load->exec = segment.flags & PF_X;
		object->nr_loads++;
	}
}

static struct sysprof_object *alloc_object(const struct sysprof_frame *frame)
{
	struct sysprof_object *object = kzalloc(sizeof(*object), SYSPROF_GFP);

	if (object) {
		refcount_set(&object->users, 1);
		object->word = frame->word;
		object->abi = frame->abi;
	}
	return object;
}

/* Reads @file, or without one the current process. Drops the object if that fails. */
static struct sysprof_object *read_object(struct sysprof_object *object,
					  struct sysprof_access *access, struct file *file)
{
	struct object_reader opening = { .object = object };
	struct sysprof_code *code = &opening.reader.code;
	struct sysprof_elf elf;

	sysprof_reader_init(&opening.reader, object, file, access);
	code->budget = OPEN_BUDGET;
	code->alloc = alloc_index;
	if (file && sysprof_elf_open(&elf, code)) {
		object->build_id_len = sysprof_elf_build_id(code, object->build_id,
							    sizeof(object->build_id));
		read_loads(object, &elf);
	}
	if (SYSPROF_HAVE_FINDER && object->nr_loads) {
		code->image = object->image;
		code->start = object->image;
		code->end = PAGE_ALIGN(object->loads[object->nr_loads - 1].end);
		sysprof_open_tables(&object->tables, code);
	}
	if (sysprof_reader_close(&opening.reader))
		return object;
	sysprof_object_put(object);
	return ERR_PTR(-EIO);
}

/*
 * An inode's address, device and number can all come back with other contents, as
 * when one image is mounted after another. Its i_sequence cannot: that starts at 0,
 * and futexes, which also want no more than a unique number, count up from 1.
 */
static u64 inode_id(struct inode *inode)
{
	if (!atomic64_read(&inode->i_sequence))
		atomic64_cmpxchg(&inode->i_sequence, 0, get_random_u64() | BIT_ULL(63));
	return atomic64_read(&inode->i_sequence);
}

/* Returns false if the file could change and still have this version. */
static bool read_version(struct file *file, struct sysprof_version *version)
{
	struct inode *inode = file_inode(file);
	struct timespec64 now = current_time(inode);

	version->inode_id = inode_id(inode);
	version->ctime = inode_get_ctime(inode);
	version->size = i_size_read(inode);
	/* A second write within one clock tick would leave the same ctime. */
	return file->f_mapping == &inode->i_data && sysprof_file_is_shut(inode) &&
	       !timespec64_equal(&version->ctime, &now);
}

/* Returns a reference, or NULL. Evicts the objects of the file's earlier versions. */
static struct sysprof_object *find_object(const struct inode *inode,
					  const struct sysprof_frame *frame)
{
	u64 id = atomic64_read(&inode->i_sequence);
	struct sysprof_object *object;
	struct hlist_node *next;

	lockdep_assert_held(&objects_lock);

	hash_for_each_possible_safe(objects, object, next, node, id) {
		if (object->version.inode_id != id)
			continue;
		if (!sysprof_file_unchanged(&object->version, inode)) {
			evict_object(object);
		} else if (object->word == frame->word && object->abi == frame->abi) {
			list_move_tail(&object->lru, &objects_lru);
			refcount_inc(&object->users);
			return object;
		}
	}
	return NULL;
}

/* Takes over @new, and returns the object to use: another task may have been faster. */
static struct sysprof_object *share_object(struct sysprof_object *new, const struct inode *inode,
					   const struct sysprof_frame *frame)
{
	struct sysprof_object *old;

	lockdep_assert_held(&objects_lock);

	old = find_object(inode, frame);
	if (old) {
		sysprof_object_put(new);
		return old;
	}
	if (!objects_open || !sysprof_file_unchanged(&new->version, inode))
		return new;
	if (nr_objects == MAX_OBJECTS)
		evict_object(list_first_entry(&objects_lru, struct sysprof_object, lru));
	new->key = sysprof_new_key();
	refcount_inc(&new->users);
	hash_add(objects, &new->node, new->version.inode_id);
	list_add_tail(&new->lru, &objects_lru);
	nr_objects++;
	return new;
}

static atomic_t objects_made;
DECLARE_WAIT_QUEUE_HEAD(sysprof_new_objects);

/**
 * sysprof_objects_made - count the files that samples have met
 *
 * A recorder waits for this to grow, so that it can soon describe a new interpreter.
 */
unsigned int sysprof_objects_made(void)
{
	return atomic_read(&objects_made);
}

/**
 * sysprof_object_of_file - find or make the object for a file as it is now
 * @access: the walk's
 * @file: a regular file
 * @frame: the frame that runs its code
 *
 * Context: Process. May sleep.
 * Return: A reference; ERR_PTR(-EIO) if the file cannot be read now; or ERR_PTR(-ENOMEM).
 */
struct sysprof_object *sysprof_object_of_file(struct sysprof_access *access, struct file *file,
					      const struct sysprof_frame *frame)
{
	struct sysprof_object *object;
	bool settled;

	spin_lock(&objects_lock);
	object = find_object(file_inode(file), frame);
	spin_unlock(&objects_lock);
	if (object)
		return object;

	object = alloc_object(frame);
	if (!object)
		return ERR_PTR(-ENOMEM);
	atomic_inc(&objects_made);
	wake_up_interruptible(&sysprof_new_objects);
	settled = read_version(file, &object->version);
	object = read_object(object, access, file);
	if (IS_ERR(object) || !settled)
		return object;
	spin_lock(&objects_lock);
	object = share_object(object, file_inode(file), frame);
	spin_unlock(&objects_lock);
	return object;
}

/**
 * sysprof_object_of_vdso - make an object, which nobody shares, of an image in memory
 * @access: the walk's
 * @start: where the current process has it
 * @end: where it ends
 * @frame: the frame that runs its code
 *
 * Context: Process. May sleep.
 * Return: As sysprof_object_of_file().
 */
struct sysprof_object *sysprof_object_of_vdso(struct sysprof_access *access, unsigned long start,
					      unsigned long end, const struct sysprof_frame *frame)
{
	struct sysprof_object *object = alloc_object(frame);

	if (!object)
		return ERR_PTR(-ENOMEM);
	object->image = start;
	object->loads[object->nr_loads++] = (struct sysprof_load){ start, end, 0, true };
	return read_object(object, access, NULL);
}

/**
 * sysprof_objects_open - start to keep objects for reuse
 */
void sysprof_objects_open(void)
{
	spin_lock(&objects_lock);
	objects_open = true;
	spin_unlock(&objects_lock);
}

/**
 * sysprof_objects_close - empty the table, and keep it so
 */
void sysprof_objects_close(void)
{
	struct sysprof_object *object, *next;

	spin_lock(&objects_lock);
	objects_open = false;
	list_for_each_entry_safe(object, next, &objects_lru, lru)
		evict_object(object);
	spin_unlock(&objects_lock);
}
