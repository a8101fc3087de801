// Data directives as libacc's plugin passes them, through accx_facts.h.

#ifndef TESTS_MODEL_FACTS_H_
#define TESTS_MODEL_FACTS_H_

#include <cstdint>

#include "tests/model/program.h"

namespace libacc::model {

void CallWithFacts(const Operation& operation, uint8_t* arena);

}  // namespace libacc::model

#endif  // TESTS_MODEL_FACTS_H_
