/* Structs, their members and their attached pointers. */

#include <stddef.h>
#include <sys/mman.h>

#include "tests/rules/cases.h"

struct field {
  int n;
  int *x, *y;
  int m;
};

static struct field new_field(void) {
  return (struct field){N, new_array(0), new_array(100), 7};
}

static void check_gone_and_free(struct field* f) {
  CHECK(!PRESENT(f->n) && !PRESENT(f->x) && !PRESENT(f->y) && !PRESENT(f->m));
  CHECK(!PRESENT(f->x[2]) && !PRESENT(f->y[2]));
  free(f->x);
  free(f->y);
}

#define ATTACHED(pointer) \
  (pointer_on_device(&(pointer)) == acc_deviceptr(pointer))
#define DETACHED(pointer) (pointer_on_device(&(pointer)) == (pointer))

CASE(kernel_reads_members_that_no_clause_names) {
  struct field f = new_field();
#pragma acc parallel loop copy(f.x[0 : N])
  for (int i = 0; i < f.n; ++i) f.x[i] += f.m;
#pragma acc parallel loop copy(f.x[0 : N]) copyin(f.y[0 : N]) async(2)
  for (int i = 0; i < f.n; ++i) f.x[i] += f.y[0];
#pragma acc wait(2)
  CHECK(counts_from(107, f.x, N));
  check_gone_and_free(&f);
}

OUT_OF_LINE void add_last_member(struct field* f) {
#pragma acc parallel loop copy(f->x[0 : N])
  for (int i = 0; i < f->n; ++i) f->x[i] += f->m;
}

CASE(struct_at_the_edge_of_a_page) {
  const size_t page = 4096;
  char* const pages = mmap(NULL, 3 * page, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(mprotect(pages + 2 * page, page, PROT_NONE) == 0);
  char* const places[] = {pages + page - offsetof(struct field, y),
                          pages + page - offsetof(struct field, m),
                          pages + 2 * page - sizeof(struct field)};
  for (int k = 0; k < 3; ++k) {
    struct field* const f = (struct field*)places[k];
    *f = new_field();
    add_last_member(f);
    CHECK(counts_from(7, f->x, N));
    check_gone_and_free(f);
  }
  munmap(pages, 3 * page);
}

CASE(parent_and_member_on_one_construct) {
  struct field f = new_field();
#pragma acc parallel loop copy(f.x[2 : 4]) copyin(f)
  for (int i = 2; i < 6; ++i) f.x[i] += f.m;
  CHECK(f.x[1] == 1 && counts_from(9, f.x + 2, 4) && f.x[6] == 6);
  check_gone_and_free(&f);
}

CASE(members_behind_a_pointer) {
  struct field f = new_field();
  struct field* p = &f;
#pragma acc parallel loop copy(p->x[0 : N]) copyin(p->y[0 : N])
  for (int i = 0; i < p->n; ++i) p->x[i] = p->y[i] + p->m;
  CHECK(counts_from(107, f.x, N));
#pragma acc enter data copyin(p[0 : 1], p->x[0 : N])
#pragma acc parallel loop
  for (int i = 0; i < p->n; ++i) p->x[i] += 1;
#pragma acc parallel loop present(p->x[0 : N]) copyin(p->y[0 : N])
  for (int i = 0; i < p->n; ++i) p->x[i] += p->y[0];
#pragma acc update self(p->x[1 : 2])
  CHECK(f.x[0] == 107 && f.x[1] == 209);
#pragma acc exit data copyout(p->x[0 : N], p[0 : 1])
  CHECK(counts_from(208, f.x, N));
  check_gone_and_free(&f);
}

CASE(members_behind_a_pointer_without_their_struct) {
  struct field f = new_field();
  struct field* p = &f;
#pragma acc enter data copyin(p->x[0 : N])
#pragma acc parallel loop present(p->x[0 : N])
  for (int i = 0; i < p->n; ++i) p->x[i] += 1;
#pragma acc parallel loop present(p->x[0 : N])
  for (int i = 0; i < p->n; ++i) p->x[i] += 1;
#pragma acc exit data copyout(p->x[0 : N])
  CHECK(counts_from(2, f.x, N));
  check_gone_and_free(&f);
}

CASE(implicit_parent_adopts_again_and_again) {
  struct field f = new_field();
#pragma acc data copy(f.x[0 : N]) copyin(f.y[0 : N])
  for (f.m = 1; f.m < 4;) {
#pragma acc parallel loop async(1)
    for (int i = 0; i < f.n; ++i) f.x[i] += f.m;
#pragma acc kernels wait(1)
    f.m += f.y[1] - f.y[0];
    CHECK(counts_from(0, f.x, N));
  }
  CHECK(counts_from(6, f.x, N));
  check_gone_and_free(&f);
}

CASE(entered_parent_adopts_and_leaves_first) {
  struct field f = new_field();
#pragma acc enter data copyin(f.x[0 : N], f.m) async(1)
#pragma acc enter data copyin(f.y[0 : N]) async(1)
  f.n = 3;
  acc_copyin_async(&f, sizeof f, 1);
#pragma acc serial present(f) async(1)
  f.m = f.x[f.n] = f.y[f.m];
  acc_copyout_async(&f, sizeof f, 1);
  acc_wait(1);
  CHECK(f.m == 7 && on_device(&f.m) == 107 && !PRESENT(f.n));
#pragma acc exit data copyout(f.x[0 : N], f.m) delete (f.y[0 : N])
  CHECK(f.m == 107 && f.x[3] == 107);
  check_gone_and_free(&f);
}

CASE(changed_pointer_is_not_adopted) {
  struct field f = new_field();
  int* const x = f.x;
#pragma acc enter data copyin(f.x[0 : N])
  f.x = f.y;
#pragma acc data copyin(f)
  CHECK(DETACHED(f.x));
  f.x = x;
#pragma acc exit data delete (f.x[0 : N])
  check_gone_and_free(&f);
}

CASE(members_are_counted_apart) {
  struct field f = new_field();
#pragma acc enter data copyin(f)
#pragma acc enter data copyin(f.x[2 : 8], f.m)
#pragma acc enter data copyin(f.y[0 : N])
#pragma acc exit data copyout(f.x[2 : 8])
  CHECK(PRESENT(f) && DETACHED(f.x) && ATTACHED(f.y));
#pragma acc exit data copyout(f.y[0 : N], f.m) finalize
  CHECK(PRESENT(f) && DETACHED(f.y));
#pragma acc exit data delete (f)
  check_gone_and_free(&f);
}

CASE(attach_counts) {
  struct field f = new_field();
#pragma acc data copyin(f)
  {
#pragma acc enter data attach(f.x)
    CHECK(DETACHED(f.x));
    acc_copyin(f.x, BYTES);
#pragma acc exit data detach(f.x)
#pragma acc enter data attach(f.x)
    acc_attach((void**)&f.x);
#pragma acc data attach(f.x)
    acc_detach((void**)&f.x);
    CHECK(ATTACHED(f.x));
    acc_attach_async((void**)&f.x, 1);
#pragma acc exit data detach(f.x) finalize async(1)
#pragma acc wait
    CHECK(DETACHED(f.x));
#pragma acc parallel loop attach(f.x)
    for (int i = 0; i < N; ++i) f.x[i] += 1;
    CHECK(DETACHED(f.x));
    acc_copyout(f.x, BYTES);
  }
  CHECK(counts_from(1, f.x, N));
  check_gone_and_free(&f);
}

CASE(swapped_members_are_attached_again) {
  struct field f = new_field();
#pragma acc enter data copyin(f, f.x[0 : N], f.y[0 : N])
  for (int step = 0; step < 3; ++step) {
#pragma acc parallel loop present(f) async(1)
    for (int i = 0; i < N; ++i) f.y[i] = f.x[i] + 1;
    f = (struct field){f.n, f.y, f.x, f.m};
#pragma acc enter data attach(f.x, f.y) async(1)
  }
#pragma acc exit data copyout(f.x[0 : N], f.y[0 : N]) wait(1)
#pragma acc exit data delete (f)
  CHECK(counts_from(3, f.x, N) && counts_from(2, f.y, N));
  check_gone_and_free(&f);
}

CASE(swapped_members_are_named_by_each_kernel) {
  struct field f = new_field();
#pragma acc data copy(f.x[0 : N], f.y[0 : N])
  for (int step = 0; step < 3; ++step) {
#pragma acc parallel loop present(f.x[0 : N], f.y[0 : N])
    for (int i = 0; i < N; ++i) f.y[i] = f.x[i] + 1;
    f = (struct field){f.n, f.y, f.x, f.m};
  }
  CHECK(counts_from(3, f.x, N) && counts_from(2, f.y, N));
  check_gone_and_free(&f);
}

CASE(kernel_clause_leaves_a_swapped_member_attached) {
  struct field f = new_field();
#pragma acc enter data copyin(f, f.x[0 : N], f.y[0 : N])
  f = (struct field){f.n, f.y, f.x, f.m};
#pragma acc parallel loop present(f.x[0 : N], f.y[0 : N])
  for (int i = 0; i < N; ++i) f.y[i] = f.x[i] + 1;
#pragma acc exit data copyout(f, f.x[0 : N], f.y[0 : N])
  CHECK(counts_from(101, f.y, N));
  check_gone_and_free(&f);
}

CASE(attached_pointers_never_cross) {
  struct field many[40];
  for (int k = 0; k < 40; ++k) many[k] = new_field();
  int* const last = many[39].x;
#pragma acc enter data copyin(many)
  for (int k = 0; k < 40; ++k) {
#pragma acc enter data copyin(many[k].x[0 : N])
    many[k].m = k;
  }
#pragma acc update device(many) async(1)
#pragma acc parallel loop async(1)
  for (int k = 0; k < 40; ++k) many[k].n = many[k].x[1] += many[k].m;
  acc_update_self_async(many, sizeof many, 1);
#pragma acc wait
  CHECK(many[39].n == 40 && many[39].x == last && last[1] == 1);
  for (int k = 0; k < 20; ++k) acc_copyout(many[k].x, BYTES);
#pragma acc exit data copyout(many)
  for (int k = 20; k < 40; ++k) acc_copyout(many[k].x, BYTES);
  for (int k = 0; k < 40; ++k) {
    CHECK(many[k].x[1] == k + 1);
    check_gone_and_free(&many[k]);
  }
}

CASE(struct_of_one_pointer) {
  struct {
    int* p;
  } s = {new_array(0)};
#pragma acc parallel loop copy(s.p[0 : N])
  for (int i = 0; i < N; ++i) s.p[i] += 1;
#pragma acc data copy(s.p[0 : N])
#pragma acc parallel loop
  for (int i = 0; i < N; ++i) s.p[i] += 1;
#pragma acc enter data copyin(s)
#pragma acc enter data copyin(s.p[0 : N])
#pragma acc parallel loop present(s)
  for (int i = 0; i < N; ++i) s.p[i] += 1;
#pragma acc exit data copyout(s.p[0 : N])
  CHECK(PRESENT(s));
#pragma acc exit data copyout(s)
#pragma acc enter data copyin(s, s.p[0 : N])
#pragma acc exit data delete (s, s.p[0 : N])
  CHECK(!PRESENT(s) && !PRESENT(s.p[0]) && counts_from(3, s.p, N));
  free(s.p);
}

CASE(nested_structs) {
  struct {
    int tag;
    struct field inner;
    struct field* next;
    int table[N];
  } outer = {1, new_field(), &(struct field){0}, {0}};
  *outer.next = new_field();
#pragma acc parallel loop copy(outer.inner.x[0 : N], outer.table[2 : 4])
  for (int i = 2; i < 6; ++i) outer.table[i] = outer.inner.x[i] += outer.tag;
  CHECK(counts_from(3, outer.table + 2, 4));
#pragma acc enter data copyin(outer.next->x[0 : N])
#pragma acc enter data copyin(outer.next[0 : 1])
#pragma acc parallel loop
  for (int i = 0; i < N; ++i) outer.next->x[i] += outer.next->m;
#pragma acc exit data copyout(outer.next->x[0 : N])
#pragma acc exit data delete (outer.next[0 : 1])
  CHECK(counts_from(7, outer.next->x, N) && !PRESENT(outer.next));
  check_gone_and_free(&outer.inner);
  check_gone_and_free(outer.next);
}

CASE(null_and_empty_members) {
  struct field f = new_field();
  int* const y = f.y;
  volatile int none = 0;
  int n = none, was_null = 0;
  f.y = NULL;
#pragma acc enter data copyin(f.x[0 : n], f.y[0 : N])
#pragma acc serial copy(was_null)
  was_null = f.y == NULL;
#pragma acc exit data copyout(f.x[0 : n], f.y[0 : N])
  CHECK(was_null && f.y == NULL);
  f.y = y;
  check_gone_and_free(&f);
}

CASE(empty_member_leaves_its_parent_counted) {
  struct field f = new_field();
  volatile int none = 0;
  int n = none;
#pragma acc enter data copyin(f)
#pragma acc enter data copyin(f.x[0 : n])
#pragma acc exit data delete (f.x[0 : n])
  CHECK(PRESENT(f));
#pragma acc exit data delete (f)
  check_gone_and_free(&f);
}

OUT_OF_LINE int* enter_through_a_local(void) {
  struct field f = {N, new_array(0)};
#pragma acc enter data copyin(f.x[0 : N])
  return f.x;
}

OUT_OF_LINE int sum_over_the_dead_frame(void) {
  int a[256], sum = 0;
  count_from(0, a, 256);
#pragma acc parallel loop reduction(+ : sum)
  for (int i = 0; i < 256; ++i) sum += a[i];
  return sum;
}

CASE(member_of_a_returned_struct_leaves_no_trace) {
  int* x = enter_through_a_local();
  CHECK(sum_over_the_dead_frame() == 255 * 128);
#pragma acc exit data delete (x[0 : N])
  free(x);
}

/* The target leaves by another name, and other variables take the place of the
   pointer that came with it. */
CASE(forgotten_pointer_member_gives_way) {
  struct field f = {N};
  char* const bytes = (char*)&f.x;
  for (int size = 4; size <= 8; size += 4) {
    int* const p = f.x = new_array(0);
#pragma acc enter data copyin(f.x[0 : N])
    acc_delete(p, BYTES);
    free(p);
    bytes[0] = 41;
#pragma acc serial copy(bytes[0 : size])
    bytes[0] += 1;
    CHECK(bytes[0] == 42 && !PRESENT(bytes[0]));
  }
}
