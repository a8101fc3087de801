// Clauses on members that are no pointers, behind a pointer, a reference or
// `this`.

#include <memory>

#include "tests/rules/cases.h"

namespace {

struct Params {
  void Fill(int q) {
#pragma acc parallel loop copyin(dt, nu) copyout(table) async(q)
    for (int i = 0; i < N; ++i) table[i] = dt + nu + i;
  }
  __attribute__((noipa)) int Read() {
    int seen;
#pragma acc serial copyin(nu) copyout(seen)
    seen = nu;
    return seen;
  }

  int dt = 1;
  int nu = 2;
  int table[N] = {};
};

ON_BOTH(scalar_members_behind_a_pointer) {
  const auto owner = std::make_unique<Params>();
  Params* p = owner.get();
#pragma acc serial copyin(p->dt) copy(p->nu) async(q)
  p->nu += p->dt;
  acc_wait(q);
  CHECK(p->nu == 3);
}

ON_BOTH(array_member_behind_a_pointer) {
  const auto owner = std::make_unique<Params>();
  Params* p = owner.get();
#pragma acc parallel loop copy(p->table[0 : N]) async(q)
  for (int i = 0; i < N; ++i) p->table[i] = i;
  acc_wait(q);
  CHECK(counts_from(0, p->table, N));
}

// GCC 12 compiles this kernel wrongly.
#if __GNUC__ > 12
OUT_OF_LINE void Add(Params& p, int q) {
#pragma acc serial copyin(p.dt) copy(p.nu) async(q)
  p.nu += p.dt;
}

ON_BOTH(members_of_a_reference) {
  Params p;
  Add(p, q);
  acc_wait(q);
  CHECK(p.nu == 3);
}
#endif

ON_BOTH(members_of_this) {
  Params p;
  p.Fill(q);
  acc_wait(q);
  CHECK(counts_from(3, p.table, N));
}

CASE(one_member_of_this) { CHECK(Params().Read() == 2); }

ON_BOTH(members_of_present_this) {
  Params p;
  acc_copyin_async(&p, sizeof p, q);
  p.Fill(q);
  acc_copyout_async(&p, sizeof p, q);
  acc_wait(q);
  CHECK(counts_from(3, p.table, N));
}

}  // namespace
