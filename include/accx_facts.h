/* What a compiler tells libacc about a directive. accx.h includes this file.

   All that is known at compile time stands in a read-only accx_site. The rest
   comes as `values`, an array of words that holds those of each item in turn.
   libacc keeps no pointer into either after the call, or the region, is over.
 */

#ifndef INCLUDE_ACCX_FACTS_H_
#define INCLUDE_ACCX_FACTS_H_

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ACCX_FACTS_VERSION 1

typedef enum accx_site_kind {
  /* For accx_execute. */
  accx_site_enter_data,
  accx_site_exit_data,
  accx_site_update,
  accx_site_host_data,
  accx_site_wait,
  accx_site_init,
  accx_site_shutdown,
  accx_site_set,
  accx_site_is_present,
  /* A `declare` allocatable or pointer may have changed: its device copy
     follows. With a create item, its target is present until accx_freeing. */
  accx_site_declared_changed,
  /* For accx_region_begin. */
  accx_site_data,
  accx_site_declare,
  /* For accx_launch; and for accx_region_begin, around several launches. */
  accx_site_parallel,
  accx_site_kernels,
  accx_site_serial
} accx_site_kind;

typedef enum accx_item_kind {
  /* Data. The values are:
       - the address of the first element, or null if there is no data;
       - the bytes of an element;
       - for each of `rank` dimensions, slowest first, a count that is not
         negative and a stride in bytes; and if its bit in `indirections` is
         set, the offset to add to each of the pointers that it steps through;
       - with accx_item_has_pointer, the address of the pointer or descriptor
         that leads to the data, or null, and its bytes;
       - with accx_item_has_parent, the address of the variable of which the
         data is a member. */
  accx_item_copy,
  accx_item_copyin,
  accx_item_copyout,
  accx_item_create,
  accx_item_present,
  accx_item_no_create,
  accx_item_delete,
  accx_item_self,
  accx_item_device,

  /* The address of a pointer or descriptor, or null, and its bytes. */
  accx_item_attach,
  accx_item_detach,

  /* A cell is a pointer in one of a launch's private slots, or for host_data a
     variable of the compiler's. The first value is its address. */
  /* Then an anchor: the cell moves as far as the anchor's device copy lies from
     the anchor. If that is absent, the cell's own value serves as the anchor.
   */
  accx_item_translate,
  /* Then the address and the bytes of data that the cell points at, or beside.
     The kernel gets a copy of those bytes as they are now. */
  accx_item_firstprivate,
  /* Then a number of bytes. The cell is pointed at so many for each gang, each
     worker of the launch, or each of its lanes. */
  accx_item_gang_scratch,
  accx_item_worker_scratch,
  accx_item_lane_scratch,

  /* These have one value, and come before all other items. */
  accx_item_async,
  accx_item_wait,
  accx_item_wait_all, /* Its value is unused. */
  accx_item_wait_device,
  accx_item_num_gangs,
  accx_item_num_workers,
  accx_item_vector_length,
  accx_item_device_type, /* An acc_device_t. */
  accx_item_device_num,
  accx_item_default_async,
  /* If it is not 0, the kernel runs on the host, and of the items above only
     the scratch has values. */
  accx_item_on_host
} accx_item_kind;

enum {
  /* No clause names it. Such data may be present in part. Such a pointer is
     attached only if it is not null and not attached, and then only if this
     directive has created its device copy or it is a descriptor. */
  accx_item_implicit = 1 << 0,
  accx_item_finalize = 1 << 1,
  accx_item_if_present = 1 << 2,
  accx_item_zero = 1 << 3,
  /* The kernel does not write the data by this name. */
  accx_item_unwritten = 1 << 4,
  accx_item_has_pointer = 1 << 5,
  accx_item_has_parent = 1 << 6,
  /* The pointer is a member or an element, and not a variable of its own. */
  accx_item_pointer_is_member = 1 << 7,
  /* What the variable is, if it is no aggregate. A `present` pointer has its
     target's first byte as data; it is enough if either of the two is there. */
  accx_item_is_scalar = 1 << 8,
  accx_item_is_pointer = 1 << 9,
  /* The kernel may follow the translated pointer, and shows its value to no
     one. So it is an error if the target is absent and is reached. */
  accx_item_followed = 1 << 10,
  /* An assumed-size array with no length, which is an error. */
  accx_item_unsized = 1 << 11,
  /* The translated pointer may be one past the end of other data. */
  accx_item_may_be_end = 1 << 12,
  /* The parent is an array, of which a kernel uses several sections. They must
     be as far apart on the device as on the host. */
  accx_item_is_section = 1 << 13,
  /* Device code may have aimed the implicit descriptor, so it is attached only
     if its device copy is new. */
  accx_item_device_aims = 1 << 14
};

typedef struct accx_item {
  const char* name; /* As the clause spells it. */
  uint8_t kind;     /* An accx_item_kind. */
  uint8_t rank;
  uint16_t flags;
  uint16_t indirections;
  uint16_t alignment_log2;
} accx_item;

typedef struct accx_site {
  uint16_t version; /* ACCX_FACTS_VERSION */
  uint16_t kind;    /* An accx_site_kind. */
  uint32_t line;
  const char* file;
  const char* function;
  const char* routine; /* "acc_copyin" if it stands for that call, or null. */
  const accx_item* items;
  size_t item_count;
} accx_site;

/* The result is that of accx_site_is_present, and otherwise 0. */
int accx_execute(const accx_site* site, const intptr_t* values);

/* Regions nest within a thread. */
void accx_region_begin(const accx_site* site, const intptr_t* values);
void accx_region_end(void);

/* `kernel` is the host version, and takes an array of `slot_count` pointers. A
   slot whose size is 0 gets the device address of `addresses[i]`. Any other is
   private: it points at a copy of those bytes, which the kernel only reads.
   If the first slot is private, the kernel's PTX may say so with a comment that
   holds " accx captured ". It then reads those bytes as parameters. */
void accx_launch(const accx_site* site, const intptr_t* values,
                 void (*kernel)(void*), size_t slot_count, void** addresses,
                 const size_t* sizes);

/* A `declare` global whose name in the PTX starts with this gets the host's
   value when its code is loaded. */
#define ACCX_CONSTANT_PREFIX "accx_constant_"

/* For a call of acc_copyin or acc_create whose result is unused. Since no
   device address is given out, small copies may be batched. */
void accx_copyin_without_result(void* data, size_t bytes);
void accx_create_without_result(void* data, size_t bytes);

/* For a procedure that changes a dummy argument, in a source that may have no
   directive: whether that descriptor or pointer is a `declare` variable's; and
   accx_execute by another name, which such a source refers to weakly. */
int accx_is_declared(const void* holder);
void accx_declared_changed(const accx_site* site, const intptr_t* values);

/* Host memory is about to end: a block from malloc, or null; and a variable.
   What is still mapped there leaves the present table, with no copy. */
void accx_freeing(void* block);
void accx_expiring(void* variable, size_t bytes);

#ifdef __cplusplus
}
#endif

#endif /* INCLUDE_ACCX_FACTS_H_ */
