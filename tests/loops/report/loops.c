// As in loops.f90.
// clang-format off

#pragma acc routine seq
void Touch(double* x);

void Loops(double* a, const double* b, const int* map, int n, int m) {
#pragma acc kernels
  for (int i = 0; i < n; ++i) a[i] = b[i + 1];  // report: gang vector; in order if the arrays turn out to overlap

#pragma acc parallel loop collapse(2)  // report: gang vector collapse(2), with 'i' fastest
  for (int j = 0; j < m; ++j) {
    for (int i = 1; i < n; ++i) {
      int donor = i;
      if (map[i] > 0) donor = i - 1;
      a[j * n + i] = b[j * n + donor] * b[j * m + donor] + b[j * n + donor + 1];
    }
  }

#pragma acc kernels
  for (int i = 0; i < n; ++i) a[i] = b[map[i]];  // note: 'a' may overlap 'b'

#pragma acc kernels
  for (int i = 0; i < n; ++i) Touch(a + i);  // note: it calls 'Touch'

#pragma acc kernels
  for (int i = 0; i < n; ++i) {  // note: it can be left early
    if (b[i] < 0) break;
    a[i] = 0;
  }

#pragma acc parallel
  for (int i = 0; i < n; ++i) a[i] = 0;  // note: it has no 'loop' directive
}
