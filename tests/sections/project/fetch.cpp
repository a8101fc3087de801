// clang-format off
extern "C" void fetch_in_cxx(int (*m)[3]) {
#pragma acc update self(m[1:2][1:1])
}
