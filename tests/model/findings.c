/* Faults that the model and its rules once found, each as a short program. */

#include <accx.h>
#include <openacc.h>
#include <stddef.h>

#include "tests/support/check.h"

struct Vector {
  int size;
  int fixed[4];
  int* data;
};

static size_t DynamicCount(const void* data) {
  size_t structured = 0;
  size_t dynamic = 0;
  return accx_get_counts(data, &structured, &dynamic) ? dynamic : 0;
}

static void* PointerOnDevice(struct Vector* v) {
  void* pointer = NULL;
  acc_memcpy_from_device(&pointer, acc_deviceptr(&v->data), sizeof pointer);
  return pointer;
}

/* The clause inside the member counted on the parent, and left it present. */
static void ClauseInsideNewMember(void) {
  static struct Vector v;
  int* inside = &v.fixed[1];
#pragma acc enter data copyin(v)
#pragma acc enter data copyin(v.fixed, inside[0:1])
  CHECK(DynamicCount(&v) == 1);
#pragma acc exit data delete(v.fixed, inside[0:1])
#pragma acc exit data delete(v)
  CHECK(!acc_is_present(inside, sizeof *inside));
}

/* Whether the parent adopted its pointer depended on the clauses' order. */
static void CreateBesideCopyout(accx_action first, accx_action second) {
  static int data[4];
  static struct Vector v = {.data = data};
  const accx_clause clauses[] = {
      {.action = first, .data = &v, .element_size = sizeof v},
      {.action = second, .data = &v, .element_size = sizeof v}};
  const accx_directive directive = {clauses, 2, acc_async_sync};
  void* device_data = acc_copyin(data, sizeof data);
  acc_attach((void**)&v.data);
  accx_data_begin(&directive);
  CHECK(PointerOnDevice(&v) == device_data);
  accx_data_end();
  CHECK(v.data == data);
  acc_delete(data, sizeof data);
}

/* With only its pointer present, the struct got no storage in the kernel. */
static void SectionBehindPresentPointer(void) {
  static int data[4];
  static struct Vector v = {.size = 4, .data = data};
  struct Vector* p = &v;
#pragma acc enter data copyin(v.data[0:4])
#pragma acc parallel loop copy(p->data[0:4])
  for (int i = 0; i < 4; ++i) p->data[i] = p->size + i;
  CHECK(data[3] == 0);
#pragma acc exit data copyout(v.data[0:4])
  CHECK(data[3] == 7 && v.data == data);
}

/* The rest of a kernel's struct was sent before a queued copy had set it. */
static void StructAfterQueuedDownload(int queue) {
  static int data[4];
  static struct Vector v = {.data = data};
  v.size = 1;
#pragma acc parallel num_gangs(1) copy(v) async(1)
  v.size = 4;
#pragma acc parallel loop copyout(v.data[0:4]) async(queue)
  for (int i = 0; i < 4; ++i) v.data[i] = v.size;
#pragma acc wait
  CHECK(data[3] == 4);
}

/* The count rose if the pool happened to place two sections side by side. */
static void AttachToNeighbouringSection(void) {
  static int data[8];
  static struct Vector v = {.data = data};
#pragma acc enter data copyin(v)
#pragma acc enter data copyin(v.data[0:4])
#pragma acc enter data copyin(v.data[4:4])
#pragma acc exit data delete(v.data[4:4])
  CHECK(PointerOnDevice(&v) == data);
#pragma acc exit data delete(data[0:4], v)
}

/* `finalize` took the region's attachment too, which 2.6.6 does not ask. */
static void FinalizeInsideRegion(void) {
  static int data[4];
  static struct Vector v = {.data = data};
#pragma acc data copyin(v)
#pragma acc data copyin(v.data[0 : 4])
  {
#pragma acc enter data copyin(v.data[0 : 4])
#pragma acc exit data delete (v.data[0 : 4]) finalize
    CHECK(PointerOnDevice(&v) == acc_deviceptr(data));
  }
}

/* A no_create that found nothing kept another clause from attaching. */
static void AttachBesideNoCreate(void) {
  static int data[8];
  static struct Vector v = {.data = data};
  int* const whole = data;
#pragma acc data copyin(v)
#pragma acc data no_create(whole[0 : 8]) copyin(v.data[0 : 4])
  CHECK(PointerOnDevice(&v) == acc_deviceptr(data));
}

/* 2.7.10: the kernel got a device address, of fewer bytes than it had named. */
static void KernelOnPartlyPresentNoCreate(void) {
  static int data[8];
  int* whole = data;
  size_t seen = 0;
  acc_copyin(data, sizeof data / 2);
#pragma acc serial no_create(whole[0 : 8]) copyout(seen)
  seen = (size_t)whole;
  CHECK(seen == (size_t)data);
  acc_delete(data, sizeof data / 2);
}

/* Only with the fast paths on did the implicit clause copy the named bytes. */
static void ImplicitCopyBesidePresent(void) {
  static int data[2] = {1, 1};
  const accx_clause clauses[] = {{accx_copy, accx_implicit, data, sizeof data},
                                 {accx_present, 0, data, sizeof data[0]}};
  acc_copyin(data, sizeof data);
  data[0] = data[1] = 2;
  accx_data_begin(&(accx_directive){clauses, 2, acc_async_sync});
  acc_delete(data, sizeof data);
  accx_data_end();
  CHECK(data[0] == 2 && data[1] == 1);
}

/* Eight bytes were taken for a pointer by what they held before a download. */
static void NumberOverStalePointer(void) {
  static int data[4];
  size_t word = (size_t)data;
  size_t* number = &word;
  size_t seen = 0;
  acc_copyin(data, sizeof data);
#pragma acc serial copyout(number[0 : 1]) async(1)
  *number = 7;
#pragma acc serial copyin(number[0 : 1]) copyout(seen) async(1)
  seen = *number == 7;
#pragma acc wait
  CHECK(seen);
  acc_delete(data, sizeof data);
}

int main(void) {
  NumberOverStalePointer();
  FinalizeInsideRegion();
  AttachBesideNoCreate();
  KernelOnPartlyPresentNoCreate();
  ImplicitCopyBesidePresent();
  AttachToNeighbouringSection();
  ClauseInsideNewMember();
  CreateBesideCopyout(accx_copyout, accx_create);
  CreateBesideCopyout(accx_create, accx_copyout);
  SectionBehindPresentPointer();
  StructAfterQueuedDownload(1);
  StructAfterQueuedDownload(acc_async_sync);
  return 0;
}
