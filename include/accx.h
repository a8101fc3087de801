/* libacc's extensions to OpenACC. docs/reference.md describes them.

   `async` is a queue number, acc_async_noval or acc_async_sync. An error ends
   the program with a message, as in the acc_* routines. */

#ifndef INCLUDE_ACCX_H_
#define INCLUDE_ACCX_H_

#include <stddef.h>

#include "accx_facts.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ACCX_MAX_RANK 15

/* ---- Sections, in elements ---------------------------------------------- */

/* One dimension of an array, and the indices that a section takes from it:
   first, first + step, ... Indices start at 0. */
typedef struct accx_slice {
  size_t extent; /* Of the array, padding included. */
  size_t first;
  size_t count;
  ptrdiff_t step; /* May be negative; 0 means 1. */
} accx_slice;

/* Part of a dense array. The slices stand in the order of C's subscripts: the
   last varies fastest. */
typedef struct accx_section {
  void* array; /* Element 0 of every dimension; it need not be present. */
  size_t element_size;
  int rank;
  accx_slice slices[ACCX_MAX_RANK];
} accx_section;

/* Move exactly the section's elements between the host and their device copy.
 */
void accx_update_device(const accx_section* section, int async);
void accx_update_self(const accx_section* section, int async);

/* Copy between two sections with equal counts and element sizes. On the
   device's side, `array` is a device address. */
void accx_memcpy_to_device(const accx_section* to, const accx_section* from,
                           int async);
void accx_memcpy_from_device(const accx_section* to, const accx_section* from,
                             int async);
void accx_memcpy_device(const accx_section* to, const accx_section* from,
                        int async);

/* Allocates a device array [planes][rows][columns] whose rows are padded so
   that each starts on an aligned address; planes is 1 for a 2D array. Returns
   the section of all its elements, of rank 3, ready for accx_memcpy_*. The
   pitch in elements is slices[2].extent. `array` is null if there is no room;
   release it with acc_free. */
accx_section accx_malloc_pitched(size_t element_size, size_t planes,
                                 size_t rows, size_t columns);

/* ---- Clauses that are built at run time --------------------------------- */

typedef enum accx_action {
  /* On entry and on exit. */
  accx_copy,
  accx_copyin,
  accx_copyout,
  accx_create,
  accx_present,
  accx_no_create,
  accx_delete,
  accx_attach,
  accx_detach,
  /* In an update. */
  accx_self,
  accx_device
} accx_action;

/* Flags of a clause. */
enum {
  accx_implicit = 1,  /* The compiler added the clause. */
  accx_finalize = 2,  /* On exit. */
  accx_if_present = 4 /* In an update. */
};

typedef struct accx_dimension {
  size_t count;
  ptrdiff_t stride; /* Bytes, of either sign. */
} accx_dimension;

typedef struct accx_clause {
  accx_action action;
  unsigned flags;
  void* data; /* The first element named. */
  size_t element_size;
  /* Only an update may name elements with gaps between them. */
  int rank;
  const accx_dimension* dimensions;
  /* The pointer to attach or detach, or null. For accx_attach and accx_detach
     with no data, the target is what it points at. */
  void** pointer;
  const char* name; /* For messages; may be null. */
} accx_clause;

typedef struct accx_directive {
  const accx_clause* clauses;
  size_t clause_count;
  int async;
  const char* file; /* For messages; may be null. */
  int line;
} accx_directive;

void accx_enter_data(const accx_directive* directive);
void accx_exit_data(const accx_directive* directive);
void accx_update(const accx_directive* directive);
/* A structured data region. Regions nest within a thread. */
void accx_data_begin(const accx_directive* directive);
void accx_data_end(void);

/* ---- Errors and memory -------------------------------------------------- */

/* Called with the message of an error, on the thread that made the faulty call
   and with the data environment as it was before that call. When it returns,
   the process ends. */
typedef void (*accx_error_callback)(const char* message, void* context);
void accx_set_error_callback(accx_error_callback callback, void* context);

/* Stores the reference counts of the mapping that holds `data` and returns 1,
   or returns 0 if it is not present. */
int accx_get_counts(const void* data, size_t* structured, size_t* dynamic);

/* Gives the device memory that libacc keeps for reuse back to the driver. */
void accx_trim(void);

#ifdef __cplusplus
}
#endif

#endif /* INCLUDE_ACCX_H_ */
