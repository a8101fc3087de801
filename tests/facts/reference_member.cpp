// copy(r.n) on a C++ reference gives n = 6.
#include <cstdio>
struct S {
  int m, n;
};
int main() {
  S s = {1, 5};
  S& r = s;
#pragma acc serial copy(r.n)
  r.n += 1;
  std::printf("expected 1 6, got %d %d\n", s.m, s.n);
  return !(s.m == 1 && s.n == 6);
}
