/* Struct members, by directive and by routine, at once and queued. */

#include "tests/rules/cases.h"

struct field {
  int count;
  int *now, *next;
  int step;
};
struct model {
  int tag;
  struct field inner, *outer;
  int* tracers[2];
};
struct params {
  int dt, pad[N], nu, table[N];
};

OUT_OF_LINE void add_through(struct field* f, int q) {
#pragma acc parallel loop async(q)
  for (int i = 0; i < f->count; ++i) f->now[i] += f->step;
}

OUT_OF_LINE void add_present(struct field* f, int q) {
#pragma acc parallel loop present(f[0 : 1]) async(q)
  for (int i = 0; i < f->count; ++i) f->now[i] += f->step;
}

ON_BOTH(late_parent_by_routine) {
  struct field f = {N, case_array(0), NULL, 1};
  acc_copyin_async(f.now, BYTES, q);
  acc_attach_async((void**)&f.now, q);
  acc_copyin_async(&f, sizeof f, q);
  add_through(&f, q);
  acc_update_self_async(&f, sizeof f, q);
  acc_wait(q);
  CHECK(counts_from(0, f.now, N));
  acc_copyout_async(&f, sizeof f, q);
  acc_copyout_async(f.now, BYTES, q);
  acc_wait(q);
  CHECK(counts_from(1, f.now, N));
}

ON_BOTH(late_parent_two_levels_up) {
  struct field outer = {N, case_array(10), NULL, 1};
  struct model m = {5, {N, case_array(0), NULL, 1}, &outer, {0}};
#pragma acc enter data copyin(m.inner.now[0 : N], outer.now[0 : N]) async(q)
#pragma acc enter data copyin(m.outer[0 : 1]) async(q)
#pragma acc parallel loop async(q)
  for (int i = 0; i < N; ++i) m.inner.now[i] = m.outer->now[i] + m.tag;
#pragma acc exit data delete (m.outer[0 : 1]) async(q)
#pragma acc exit data copyout(m.inner.now[0 : N], outer.now[0 : N]) async(q)
  acc_wait(q);
  CHECK(counts_from(15, m.inner.now, N) && m.outer == &outer);
}

ON_BOTH(late_array_of_structs) {
  struct field fs[3];
  for (int k = 0; k < 3; ++k) {
    fs[k] = (struct field){N, case_array(k), NULL, 1};
#pragma acc enter data copyin(fs[k].now[0 : N]) async(q)
  }
#pragma acc parallel loop collapse(2) async(q)
  for (int k = 0; k < 3; ++k)
    for (int i = 0; i < N; ++i) fs[k].now[i] += fs[k].step;
  for (int k = 0; k < 3; ++k) {
#pragma acc exit data copyout(fs[k].now[0 : N]) async(q)
  }
  acc_wait(q);
  CHECK(counts_from(3, fs[2].now, N));
}

ON_BOTH(member_of_an_element_on_a_kernel) {
  struct field fs[3];
  fs[1] = (struct field){N, case_array(0), NULL, 1};
#pragma acc parallel loop copy(fs[1].now[0 : N]) async(q)
  for (int i = 0; i < N; ++i) fs[1].now[i] += fs[1].step;
  acc_wait(q);
  CHECK(counts_from(1, fs[1].now, N));
}

ON_BOTH(array_of_pointers_in_a_struct) {
  struct model m = {5, {0}, NULL, {case_array(0), case_array(10)}};
#pragma acc enter data copyin(m) async(q)
  for (int k = 0; k < 2; ++k) {
    acc_copyin_async(m.tracers[k], BYTES, q);
    acc_attach_async((void**)&m.tracers[k], q);
  }
#pragma acc parallel loop present(m) async(q)
  for (int i = 0; i < N; ++i) m.tracers[0][i] = m.tracers[1][i] + m.tag;
#pragma acc update self(m) async(q)
  for (int k = 0; k < 2; ++k) {
    acc_detach_async((void**)&m.tracers[k], q);
    acc_copyout_async(m.tracers[k], BYTES, q);
  }
#pragma acc exit data copyout(m) async(q)
  acc_wait(q);
  CHECK(counts_from(15, m.tracers[0], N));
}

ON_BOTH(members_swap_inside_a_region) {
  struct field f = {N, case_array(0), case_array(10), 1};
  int *const first = f.now, *const second = f.next;
#pragma acc data copy(f)
#pragma acc data copy(f.now[0 : N], f.next[0 : N])
  {
    for (int k = 0; k < 3; ++k) {
      add_present(&f, q);
      int* old = f.now;
      f.now = f.next;
      f.next = old;
#pragma acc enter data attach(f.now, f.next) async(q)
    }
    acc_wait(q);
  }
  CHECK(f.now == second && f.next == first);
  CHECK(counts_from(2, first, N) && counts_from(11, second, N));
}

ON_BOTH(members_swap_on_the_device) {
  struct field f = {N, case_array(0), case_array(10), 1};
  int *const first = f.now, *const second = f.next;
#pragma acc enter data copyin(f) async(q)
#pragma acc enter data copyin(f.now[0 : N], f.next[0 : N]) async(q)
#pragma acc serial present(f) async(q)
  {
    int* old = f.now;
    f.now = f.next;
    f.next = old;
  }
  add_present(&f, q);
#pragma acc exit data copyout(f.now[0 : N], f.next[0 : N]) async(q)
#pragma acc exit data copyout(f) async(q)
  acc_wait(q);
  CHECK(f.now == first && counts_from(11, second, N));
}

ON_BOTH(members_swap_and_the_implicit_parent_follows) {
  struct field f = {N, case_array(0), case_array(10), 1};
  int *const first = f.now, *const second = f.next;
#pragma acc data copy(f.now[0 : N], f.next[0 : N])
  for (int k = 0; k < 3; ++k) {
#pragma acc parallel loop async(q)
    for (int i = 0; i < N; ++i) f.now[i] += 1;
    acc_wait(q);
    int* old = f.now;
    f.now = f.next;
    f.next = old;
    acc_attach_async((void**)&f.now, q);
    acc_attach_async((void**)&f.next, q);
  }
  CHECK(counts_from(2, first, N) && counts_from(11, second, N));
}

ON_BOTH(member_points_into_its_own_struct) {
  struct {
    struct field f;
    int storage[N];
  } s = {{N, s.storage, NULL, 1}, {0}};
  acc_copyin_async(&s, sizeof s, q);
  acc_attach_async((void**)&s.f.now, q);
  add_present(&s.f, q);
  acc_copyout_async(&s, sizeof s, q);
  acc_wait(q);
  CHECK(s.f.now == s.storage && s.storage[N - 1] == 1);
}

ON_BOTH(two_structs_share_an_array) {
  struct field f = {N, case_array(0), NULL, 1}, g = {4, f.now + 2, NULL, 10};
#pragma acc enter data copyin(f, g) async(q)
#pragma acc enter data copyin(f.now[0 : N]) async(q)
#pragma acc enter data copyin(g.now[0 : 4]) async(q)
  add_present(&f, q);
#pragma acc exit data copyout(f.now[0 : N]) async(q)
  add_present(&g, q);
#pragma acc exit data copyout(f, g) async(q)
  acc_copyout_async(f.now, BYTES, q);
  acc_wait(q);
  CHECK(f.now[1] == 2 && f.now[2] == 13 && g.now == f.now + 2);
}

ON_BOTH(member_grows) {
  struct field f = {0, NULL, NULL, 1};
#pragma acc enter data copyin(f) async(q)
  for (int count = 0; count < 3 * N; count += N) {
#pragma acc exit data copyout(f.now[0 : f.count]) async(q)
    acc_wait(q);
    f.now = realloc(f.now, count * sizeof(int) + 1);
    for (int i = f.count; i < count; ++i) f.now[i] = 0;
    f.count = count;
#pragma acc enter data copyin(f.now[0 : f.count]) async(q)
#pragma acc update device(f) async(q)
    add_present(&f, q);
  }
#pragma acc exit data copyout(f.now[0 : f.count]) async(q)
#pragma acc exit data copyout(f) async(q)
  acc_wait(q);
  CHECK(f.now[0] == 2 && f.now[N] == 1 && !PRESENT(f));
  free(f.now);
}

ON_BOTH(member_is_nulled_and_its_parent_updated) {
  struct field f = {N, case_array(0), NULL, 1};
  int is_null = 0;
#pragma acc enter data copyin(f) async(q)
#pragma acc enter data copyin(f.now[0 : N]) async(q)
#pragma acc exit data delete (f.now[0 : N]) async(q)
  acc_wait(q);
  f.now = NULL;
#pragma acc update device(f) async(q)
#pragma acc serial present(f) copyout(is_null) async(q)
  is_null = f.now == NULL;
#pragma acc exit data delete (f) async(q)
  acc_wait(q);
  CHECK(is_null);
}

ON_BOTH(members_one_by_one_behind_a_pointer) {
  struct params* p = calloc(1, sizeof *p);
  p->dt = 1, p->nu = 2;
#pragma acc enter data copyin(p->dt) async(q)
#pragma acc enter data copyin(p->nu) async(q)
#pragma acc serial present(p->dt, p->nu) async(q)
  p->nu += p->dt;
#pragma acc exit data delete (p->dt) async(q)
#pragma acc exit data copyout(p->nu) async(q)
  acc_wait(q);
  CHECK(p->nu == 3 && !PRESENT(p->dt));
  free(p);
}

ON_BOTH(member_section_then_another_member) {
  struct params p = {1, {0}, 2, {0}};
#pragma acc enter data copyin(p.table[2 : 4]) async(q)
#pragma acc enter data copyin(p.nu) async(q)
#pragma acc parallel loop async(q)
  for (int i = 2; i < 6; ++i) p.table[i] = p.nu;
#pragma acc exit data copyout(p.table[2 : 4], p.nu) async(q)
  acc_wait(q);
  CHECK(p.table[2] == 2 && p.table[5] == 2 && !PRESENT(p.nu));
}

ON_BOTH(empty_members_and_absent_exits) {
  struct field* f = malloc(sizeof *f);
  *f = (struct field){0, case_array(0), NULL, 1};
#pragma acc enter data copyin(f[0 : 1]) async(q)
#pragma acc enter data copyin(f->now[0 : f->count], f->next[0 : N]) async(q)
#pragma acc update self(f->now[0 : f->count], f->next[0 : f->count]) async(q)
  add_present(f, q);
  for (int k = 0; k < 2; ++k) {
#pragma acc exit data copyout(f->now[0 : f->count], f->next[0 : N]) async(q)
#pragma acc exit data detach(f->now) finalize async(q)
    acc_detach_finalize_async((void**)&f->next, q);
  }
  CHECK(PRESENT(*f));
  for (int k = 0; k < 2; ++k) acc_copyout_finalize_async(f, sizeof *f, q);
#pragma acc exit data delete (f[0 : 1], f->now[0 : 1]) async(q)
  acc_wait(q);
  CHECK(!PRESENT(*f));
  free(f);
}

ON_BOTH(member_lives_in_the_users_memory) {
  struct field f = {N, case_array(0), NULL, 1};
  char* pool = acc_malloc(BYTES + sizeof f);
  acc_map_data(&f, pool, sizeof f);
  acc_map_data(f.now, pool + sizeof f, BYTES);
#pragma acc enter data copyin(f.now[0 : N]) async(q)
#pragma acc update device(f, f.now[0 : N]) async(q)
  add_present(&f, q);
#pragma acc update self(f, f.now[0 : N]) async(q)
#pragma acc exit data delete (f.now[0 : N]) finalize async(q)
  acc_wait(q);
  acc_unmap_data(f.now);
  acc_unmap_data(&f);
  acc_free(pool);
  CHECK(counts_from(1, f.now, N));
}

ON_BOTH(columns_of_structs_skip_their_pointers) {
  struct field fs[4];
  for (int k = 0; k < 4; ++k) fs[k] = (struct field){N, case_array(k), NULL, k};
#pragma acc enter data copyin(fs) async(q)
  for (int k = 0; k < 4; ++k) {
#pragma acc enter data copyin(fs[k].now[0 : N]) async(q)
  }
  acc_wait(q);
  for (int k = 0; k < 4; ++k) fs[k].step = 10;
#pragma acc update device(fs[1 : 2]) async(q)
  for (int k = 0; k < 4; ++k) add_present(fs + k, q);
#pragma acc update self(fs) async(q)
  for (int k = 0; k < 4; ++k) {
#pragma acc exit data copyout(fs[k].now[0 : N]) async(q)
  }
#pragma acc exit data delete (fs) async(q)
  acc_wait(q);
  CHECK(counts_from(12, fs[2].now, N) && counts_from(6, fs[3].now, N));
}
