/* A library that sample.c opens after libacc has read its symbols. */
void send(double* data) {
#pragma acc update device(data[0:2]) /* plugin */
}
