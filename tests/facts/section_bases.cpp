// A kernel finds each section from its own variable, however it gets there.

#include <cstdlib>
#include <utility>

#include "tests/support/check.h"

namespace {

struct Message {
  int length;
  int words[];
};

void FlexibleArrayMember() {
  auto* message = static_cast<Message*>(calloc(5, sizeof(int)));
  message->length = 4;
#pragma acc serial copy(message->words[0:4])
  for (int i = 0; i < message->length; ++i) message->words[i] = i;
  CHECK(message->words[3] == 3);
  free(message);
}

void ElementsThatArePointers() {
  int a[2] = {}, b[2] = {};
  int* table[3] = {a, nullptr, b};
  int** rows = table;
#pragma acc serial copy(rows[0][0:2], rows[2][1:1])
  {
    rows[0][1] = 1;
    rows[2][1] = 2;
  }
#pragma acc data copy((*rows)[0:2])
#pragma acc serial
  (*rows)[0] = 3;
  CHECK(a[0] == 3 && a[1] == 1 && b[1] == 2 && table[0] == a && table[2] == b);
}

void PointersThatARegionChanges() {
  int space[100] = {};
  int *u = space, *v = space + 1, *w = space + 2;
#pragma acc data copy(u[10:5], v[50:5], w[20:5], space[80:5], space[90:10])
  {
    std::swap(u, v);
    w += 4;
#pragma acc serial
    {
      u[50] = 1;
      v[10] = 2;
      w[16] = 3;
    }
    v = space + 80;  // Its old section's distance would lead to the next one.
#pragma acc serial
    v[0] = 4;
  }
  CHECK(space[51] == 1 && space[10] == 2 && space[22] == 3 && space[80] == 4);
}

struct References {
  void Set() {
#pragma acc serial copy(number, array, pointer[0:2])
    {
      number = 1;
      array[2] = 2;
      pointer[1] = 3;
    }
  }

  int& number;
  int (&array)[3];
  int*& pointer;
};

void MembersThatAreReferences() {
  int number = 0, array[3] = {}, target[2] = {};
  int* pointer = target;
  References{number, array, pointer}.Set();
  CHECK(number == 1 && array[2] == 2 && target[1] == 3 && pointer == target);
}

}  // namespace

int main() {
  FlexibleArrayMember();
  ElementsThatArePointers();
  PointersThatARegionChanges();
  MembersThatAreReferences();
}
