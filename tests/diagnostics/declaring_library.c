// A library that brings a `declare` global.

double table[8];
#pragma acc declare create(table)

void fill(void) {
#pragma acc parallel loop
  for (int i = 0; i < 8; i++) table[i] = i;
}
