/* Counts, sections and the plain clauses, on arrays and scalars. */

#include <pthread.h>
#include <stdint.h>

#include "tests/rules/cases.h"

CASE(copies_only_on_creation_and_removal) {
  int a[N];
  count_from(0, a, N);
#pragma acc enter data copyin(a)
  count_from(100, a, N);
  acc_copyin(a, BYTES);
#pragma acc parallel loop copy(a)
  for (int i = 0; i < N; ++i) a[i] += 1;
#pragma acc exit data copyout(a)
  CHECK(counts_from(100, a, N));
  acc_copyout(a, BYTES);
  CHECK(counts_from(1, a, N) && !PRESENT(a));
}

CASE(finalize_zeroes_the_dynamic_count_alone) {
  int a[N];
  count_from(0, a, N);
#pragma acc data copy(a)
  {
    acc_copyin(a, BYTES);
    acc_create(a, BYTES);
#pragma acc parallel loop
    for (int i = 0; i < N; ++i) a[i] += 1;
#pragma acc exit data copyout(a) finalize
#pragma acc exit data copyout(a)
    CHECK(PRESENT(a) && counts_from(0, a, N));
  }
  CHECK(!PRESENT(a) && counts_from(1, a, N));
}

CASE(dynamic_count_outlasts_a_region) {
  int a[N];
  count_from(0, a, N);
#pragma acc data copy(a)
  {
#pragma acc enter data create(a[2 : 3])
#pragma acc parallel loop
    for (int i = 0; i < N; ++i) a[i] += 1;
  }
  CHECK(PRESENT(a) && counts_from(0, a, N));
#pragma acc exit data copyout(a[2 : 3])
  CHECK(!PRESENT(a) && a[1] == 1 && counts_from(3, a + 2, 3) && a[5] == 5);
}

CASE(a_region_on_present_data_may_become_its_last_holder) {
  int stays[N] = {0}, leaves[N], dropped[N];
  int *front = leaves, *back = leaves + 8;
  acc_copyin(stays, BYTES);
  acc_copyin(count_from(0, leaves, N), BYTES);
  acc_copyin(count_from(0, dropped, N), BYTES);
#pragma acc data copy(stays, back[0 : 8]) present(front[0 : 8], dropped)
  {
#pragma acc parallel loop
    for (int i = 0; i < N; ++i) stays[i] = dropped[i] = ++leaves[i];
#pragma acc exit data delete (leaves, dropped)
    CHECK(PRESENT(leaves) && PRESENT(dropped));
  }
  CHECK(!PRESENT(leaves) && !PRESENT(dropped) && PRESENT(stays));
  CHECK(counts_from(0, front, 8) && counts_from(9, back, 8));
  CHECK(counts_from(0, dropped, N) && stays[0] == 0);
  acc_copyout(stays, BYTES);
  CHECK(!PRESENT(stays) && counts_from(1, stays, N));
}

CASE(a_region_on_present_and_absent_data_counts_each_once) {
  int before[N] = {0}, absent[N], after[N] = {0};
  count_from(0, absent, N);
#pragma acc enter data copyin(before, after)
#pragma acc data copy(before, absent, after)
#pragma acc parallel loop
  for (int i = 0; i < N; ++i) before[i] = after[i] = ++absent[i];
  CHECK(!PRESENT(absent) && counts_from(1, absent, N));
  CHECK(before[0] == 0 && after[0] == 0);
#pragma acc exit data copyout(before, after)
  CHECK(counts_from(1, before, N) && counts_from(1, after, N));
}

CASE(parts_are_present_at_their_offset) {
  int a[N] = {0};
  char* const device = acc_copyin(a + 4, 8 * sizeof(int));
  CHECK(acc_deviceptr(a + 6) == device + 2 * sizeof(int));
  CHECK(acc_hostptr(device + 4) == a + 5);
  CHECK(PRESENT(a[11]) && !PRESENT(a[12]) && !PRESENT(a[3]) && !PRESENT(a));
  int *left = a, *right = a + 12;
#pragma acc enter data copyin(left[0 : 4], right[0 : 4])
  CHECK(acc_deviceptr(a + 4) == device);
#pragma acc exit data delete (left[0 : 4], a[4 : 8], right[0 : 4])
  CHECK(!PRESENT(a[0]) && !PRESENT(a[4]) && !PRESENT(a[12]));
}

CASE(nothing_is_done_for_nothing) {
  int* null = NULL;
  int a[N] = {0};
  int* p = a;
  volatile int none = 0;
  int n = none, was_null = 0;
#pragma acc enter data copyin(null[0 : N], p[0 : n])
  CHECK(!PRESENT(a[0]));
#pragma acc update device(null[0 : N], p[0 : n])
#pragma acc parallel copy(null[0 : N], p[0 : n], was_null)
  was_null = null == NULL && (n == 0 || p[0]);
  CHECK(was_null);
#pragma acc exit data copyout(null[0 : N], a)
#pragma acc enter data copyin(a)
#pragma acc exit data delete (p[0 : n]) finalize
  CHECK(PRESENT(a));
#pragma acc exit data delete (a)
}

CASE(mapped_memory_stays_the_users) {
  int a[N];
  count_from(0, a, N);
  int* const device = acc_malloc(BYTES);
  acc_map_data(a, device, BYTES);
#pragma acc update device(a)
#pragma acc parallel loop copy(a)
  for (int i = 0; i < N; ++i) a[i] += 1;
#pragma acc exit data copyout(a) finalize
  CHECK(acc_deviceptr(a) == device && counts_from(0, a, N));
  acc_unmap_data(a);
  acc_memcpy_from_device(a, device, BYTES);
  CHECK(!PRESENT(a) && counts_from(1, a, N));
  acc_free(device);
}

CASE(clauses_on_the_same_bytes_merge) {
  int* a = new_array(0);
  int *in = a, *out = a, *tail = a + 4;
#pragma acc parallel loop copyin(in[0 : N]) copyout(out[0 : N])
  for (int i = 0; i < N; ++i) out[i] = in[i] + 1;
#pragma acc parallel loop copyout(out[0 : N]) copyin(in[0 : N])
  for (int i = 0; i < N; ++i) out[i] = in[i] + 1;
  CHECK(counts_from(2, a, N));
#pragma acc serial copyin(in[0 : 8]) copyout(tail[0 : 8]) present(out[0 : 2])
  for (int i = 7; i >= 0; --i) tail[i] = in[i] + out[0];
  CHECK(counts_from(2, a, 4) && counts_from(4, tail, 8) && a[12] == 14);
  free(a);
}

CASE(false_if_stays_on_the_host) {
  int a[N];
  volatile int no = 0;
  count_from(0, a, N);
#pragma acc enter data copyin(a) if (no)
#pragma acc data copy(a) if (no)
  CHECK(!PRESENT(a));
#pragma acc data copyin(a)
  {
#pragma acc parallel loop if (no)
    for (int i = 0; i < N; ++i) a[i] += 5;
#pragma acc update self(a) if (no)
#pragma acc host_data use_device(a) if (no)
    CHECK(a[0] == 5);
    CHECK(counts_from(5, a, N) && on_device(a + 1) == 1);
  }
}

CASE(if_present_and_no_create_accept_absence) {
  int here[N], away[N];
  count_from(0, here, N);
  int* p = count_from(0, away, N);
  uintptr_t seen = 0;
#pragma acc data copyin(here) no_create(away)
  {
    CHECK(!PRESENT(away));
#pragma acc serial no_create(here, p[0 : N]) copyout(seen)
    {
      here[0] = 7;
      seen = (uintptr_t)p;
    }
#pragma acc update self(here, away) if_present
#pragma acc host_data use_device(p) if_present
    CHECK(p == away);
  }
  CHECK(here[0] == 7 && seen == (uintptr_t)away);
}

OUT_OF_LINE void increment_device_array(int* device) {
#pragma acc parallel loop deviceptr(device)
  for (int i = 0; i < N; ++i) device[i] += 1;
#pragma acc data deviceptr(device)
  {
#pragma acc parallel loop
    for (int i = 0; i < N; ++i) device[i] += 1;
#pragma acc kernels
    for (int i = 0; i < N; ++i) device[i] += 1;
  }
}

CASE(host_data_feeds_deviceptr) {
  int a[N];
  count_from(0, a, N);
  int* p = new_array(10);
#pragma acc data copy(a, p[0 : N])
#pragma acc host_data use_device(a, p)
  {
    increment_device_array(a);
    increment_device_array(p);
  }
  CHECK(counts_from(3, a, N) && counts_from(13, p, N));
  free(p);
}

CASE(present_scalars_are_the_devices) {
  int x = 1, seen = 0;
#pragma acc enter data copyin(x)
  x = 50;
#pragma acc kernels
  x += 1;
#pragma acc parallel loop reduction(+ : x)
  for (int i = 0; i < N; ++i) x += 1;
#pragma acc serial present(x) copyout(seen)
  seen = x;
  CHECK(x == 50 && seen == 2 + N);
#pragma acc exit data copyout(x)
  CHECK(x == 2 + N);
}

CASE(read_only_data_is_not_written_back) {
  static const int small[2] = {1, 2};
  static const int large[256] = {3, [255] = 4};
  volatile int one = 1;
  int sum = 0, i = one;
#pragma acc serial copy(sum)
  sum = small[i] + large[255 * i];
#pragma acc serial copy(sum) async(1)
  sum += small[i] + large[255 * i];
#pragma acc wait
  CHECK(sum == 12);
}

CASE(over_aligned_types_stay_aligned) {
  struct line {
    _Alignas(128) int value;
  } one = {1}, many[3] = {{2}, {3}, {4}};
  struct {
    char tag;
    struct line line;
  } outer = {5, {6}};
  _Alignas(16) int small = 7, pair[4] = {8};
  uintptr_t at[5];
#pragma acc serial copy(one, many[1 : 2], outer.tag, outer.line, small, pair)
  {
    at[0] = (uintptr_t)&one;
    at[1] = (uintptr_t)&many[1];
    at[2] = (uintptr_t)&outer.line;
    at[3] = (uintptr_t)&small;
    at[4] = (uintptr_t)pair;
    pair[1] = small;
  }
  CHECK((at[0] | at[1] | at[2]) % 128 == 0);
  CHECK((at[3] | at[4]) % 16 == 0 && pair[1] == 7);
}

CASE(rows_of_a_pointer_array_are_attached_by_api) {
  int* rows[3];
  acc_create(rows, sizeof rows);
  for (int r = 0; r < 3; ++r) {
    rows[r] = new_array(r);
    acc_copyin(rows[r], BYTES);
    acc_attach((void**)&rows[r]);
  }
#pragma acc update device(rows)
#pragma acc parallel loop present(rows)
  for (int i = 0; i < N; ++i) rows[2][i] = rows[0][i] + rows[1][0] + 9;
  acc_copyout(rows, sizeof rows);
  for (int r = 0; r < 3; ++r) acc_copyout(rows[r], BYTES);
  CHECK(counts_from(10, rows[2], N));
  for (int r = 0; r < 3; ++r) free(rows[r]);
}

static void* increment_present(void* data) {
  int* p = data;
#pragma acc parallel loop present(p[0 : N]) async
  for (int i = 0; i < N; ++i) p[i] += 1;
#pragma acc wait
  return NULL;
}

CASE(threads_share_the_table) {
  int a[N];
  count_from(0, a, N);
#pragma acc data copy(a)
  {
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, increment_present, a) == 0);
    CHECK(pthread_join(thread, NULL) == 0);
  }
  CHECK(counts_from(1, a, N));
}
