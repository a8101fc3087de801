/* clang-format off */
static inline void fetch_in_c(int (*m)[3]) {
#pragma acc update self(m[0:2][0:1])
}
