/* Plain GCC refuses this update. Passes only on a device with its own memory.
 */
int main(void) {
  int m[2][2] = {{1, 1}, {1, 1}};
#pragma acc enter data copyin(m)
  m[0][0] = m[0][1] = m[1][0] = m[1][1] = 0;
#pragma acc update self(m[0:2][1:1])
  return m[0][0] || !m[0][1] || m[1][0] || !m[1][1];
}
