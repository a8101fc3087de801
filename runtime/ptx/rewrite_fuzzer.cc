// The input is an image's objects, with a NUL between them. Seeds:
//   tools/fuzz runtime/ptx/rewrite_fuzzer.cc runtime/ptx/testdata

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_split.h"
#include "runtime/ptx/convergence.h"
#include "runtime/ptx/rewrite.h"
#include "runtime/ptx/syntax.h"

namespace libacc::ptx {
namespace {

void Require(bool condition) {
  if (!condition) std::abort();
}

void Fuzz(std::string_view input) {
  const std::vector<std::string> objects = absl::StrSplit(input, '\0');
  std::vector<std::string> names;
  for (const std::string& text : objects) {
    const Object object = ParseObject(text).value_or(Object());
    for (const Function& function : object.functions) {
      names.emplace_back(function.name);
    }
  }

  const RewrittenImage image = Rewrite(objects, names);
  Require(image.objects == Rewrite(objects, names).objects);
  Require(image.kernels.empty() == (image.objects == objects));
  Require(KeepLanesTogether(objects, 9).size() == objects.size());
  const auto load = [](uint64_t address, size_t bytes) {
    Require(bytes >= 1 && bytes <= 8);
    return std::optional(address * 0x9e3779b97f4a7c15);
  };
  for (const auto& [name, facts] : image.kernels) {
    Require(facts.packet.capacity <= PacketLayout::kMaxCapacity);
    for (const auto& formula : {facts.useful_gangs, facts.reach}) {
      if (formula) formula->Evaluate({0, 1, 32, load});
    }
  }
}

}  // namespace
}  // namespace libacc::ptx

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  libacc::ptx::Fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
