/* Faults that the random programs once found, each as a short program. */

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
  void* attached = NULL;
  acc_memcpy_from_device(&attached, acc_deviceptr(&v.data), sizeof attached);
  CHECK(attached == device_data);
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
  void* attached = NULL;
#pragma acc enter data copyin(v)
#pragma acc enter data copyin(v.data[0:4])
#pragma acc enter data copyin(v.data[4:4])
#pragma acc exit data delete(v.data[4:4])
  acc_memcpy_from_device(&attached, acc_deviceptr(&v.data), sizeof attached);
  CHECK(attached == data);
#pragma acc exit data delete(data[0:4], v)
}

/* The struct did not adopt its pointer, but copied the device's value out. */
static void CopyoutAfterPointerMember(void) {
  static int data[4];
  static struct Vector v = {.data = data};
#pragma acc enter data copyin(v.data[0:4])
#pragma acc data copyout(v)
  {}
  CHECK(v.data == data);
#pragma acc exit data delete(v.data[0:4])
}

int main(void) {
  CopyoutAfterPointerMember();
  AttachToNeighbouringSection();
  ClauseInsideNewMember();
  CreateBesideCopyout(accx_copyout, accx_create);
  CreateBesideCopyout(accx_create, accx_copyout);
  SectionBehindPresentPointer();
  StructAfterQueuedDownload(1);
  StructAfterQueuedDownload(acc_async_sync);
  return 0;
}
