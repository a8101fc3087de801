#include "runtime/gcc/image.h"

#include <cstdint>

#include "absl/strings/str_format.h"
#include "absl/types/span.h"
#include "runtime/launch/loaded_objects.h"

namespace libacc::gcc {
namespace {

template <typename T>
struct Array {
  absl::Span<const T> span() const { return {items, count}; }

  const T* items;
  unsigned count;
};

struct PtxObject {
  const char* text;
  size_t size_with_nul;
};

struct FunctionRecord {
  const char* name;
  uint16_t gangs;
  uint16_t workers;
  uint16_t vector_length;
};

// From GCC 13 on, one word of OpenMP's comes before this.
struct TargetTable {
  Array<PtxObject> objects;
  Array<const char*> variable_names;
  Array<FunctionRecord> functions;
};

// Entry i on the host matches entry i on the target.
struct HostTable {
  const HostFunction* functions;
  const HostFunction* functions_end;
  const uintptr_t* variables;
  const uintptr_t* variables_end;
};

static_assert(sizeof(TargetTable) == 48 && sizeof(FunctionRecord) == 16);

}  // namespace

absl::StatusOr<Image> DecodeImage(unsigned version, const void* host_table,
                                  const void* target_table) {
  const unsigned library_version = version >> 16;
  if (library_version < 1 || library_version > 3 || (version & 0xffff) != 1) {
    return absl::UnimplementedError(absl::StrFormat(
        "the program's GPU code has the unknown image version 0x%x\n  libacc "
        "knows 0x10001, 0x20001 and 0x30001: GCC 12 to 15.",
        version));
  }
  const auto& host = *static_cast<const HostTable*>(host_table);
  const auto& target = *reinterpret_cast<const TargetTable*>(
      static_cast<const uintptr_t*>(target_table) + (library_version > 1));

  Image image;
  DecodeVariables(absl::MakeSpan(host.variables, host.variables_end), image);
  const size_t function_count = host.functions_end - host.functions;
  if (function_count != target.functions.count ||
      image.variables.size() != target.variable_names.count) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "the program lists %d kernels and %d globals, but its GPU code has %d "
        "and %d\n  Compile all its files with the same -foffload options, and "
        "link without --gc-sections.",
        function_count, image.variables.size(), target.functions.count,
        target.variable_names.count));
  }
  for (const PtxObject& object : target.objects.span()) {
    image.ptx.emplace_back(object.text, object.size_with_nul - 1);
  }
  for (size_t i = 0; i < image.variables.size(); ++i) {
    image.variables[i].name = target.variable_names.items[i];
  }
  for (size_t i = 0; i < function_count; ++i) {
    const FunctionRecord& record = target.functions.items[i];
    image.functions.push_back(
        {host.functions[i],
         record.name,
         {record.gangs, record.workers, record.vector_length}});
  }
  return image;
}

// GCC records launch sizes for OpenACC alone, and always fixes the vector
// length.
Owner OwnerOf(const Image& image) {
  if (image.functions.empty()) return Owner::kEither;
  return image.functions.front().geometry == Geometry() ? Owner::kOpenMp
                                                        : Owner::kOpenAcc;
}

}  // namespace libacc::gcc
