#include "tests/stand_in/ptx/system_calls.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <string>

#include "tests/stand_in/ptx/program.h"
#include "tests/stand_in/ptx/thread.h"

namespace libacc::stand_in::ptx {
namespace {

// Zero after a fault.
template <typename T>
T Read(Thread& thread, uint64_t address) {
  T value{};
  if (const std::byte* host = thread.Reach(address, sizeof(T))) {
    std::memcpy(&value, host, sizeof(T));
  }
  return value;
}

std::string ReadString(Thread& thread, uint64_t address) {
  if (address == 0) return "(null)";
  std::string text;
  while (const char c = Read<char>(thread, address++)) text += c;
  return text;
}

// Each of vprintf's arguments lies at its natural alignment.
template <typename T>
T NextArgument(Thread& thread, uint64_t& arguments) {
  arguments = (arguments + sizeof(T) - 1) / sizeof(T) * sizeof(T) + sizeof(T);
  return Read<T>(thread, arguments - sizeof(T));
}

// Prints one conversion, such as "%-8ld".
void PrintConversion(Thread& thread, std::string spec, uint64_t& arguments) {
  for (size_t star = 0; (star = spec.find('*')) != std::string::npos;) {
    spec.replace(star, 1, std::to_string(NextArgument<int>(thread, arguments)));
  }
  const char conversion = spec.back();
  if (conversion == '%') {
    std::putchar('%');
  } else if (conversion == 's') {
    const uint64_t address = NextArgument<uint64_t>(thread, arguments);
    std::printf(spec.c_str(), ReadString(thread, address).c_str());
  } else if (std::strchr("aAeEfFgG", conversion) != nullptr) {
    std::printf(spec.c_str(), NextArgument<double>(thread, arguments));
  } else if (spec.find_first_of("lzp") != std::string::npos) {
    std::printf(spec.c_str(), NextArgument<uint64_t>(thread, arguments));
  } else {
    std::printf(spec.c_str(), NextArgument<int>(thread, arguments));
  }
}

// Returns the number of conversions.
int Print(Thread& thread, const std::string& format, uint64_t arguments) {
  int conversions = 0;
  for (size_t at = 0; at < format.size(); ++at) {
    const size_t end = format[at] == '%' ? format.find_first_not_of(
                                               "-+ #.*0123456789hlz", at + 1)
                                         : std::string::npos;
    if (end == std::string::npos ||
        std::strchr("%cdiouxXpsaAeEfFgG", format[end]) == nullptr) {
      std::putchar(format[at]);
      continue;
    }
    PrintConversion(thread, format.substr(at, end - at + 1), arguments);
    ++conversions;
    at = end;
  }
  return conversions;
}

}  // namespace

void RunSystemCall(std::string_view name, const CallSite& site,
                   Thread& thread) {
  const auto argument = [&](size_t i) {
    uint64_t value = 0;
    if (i < site.arguments.size()) {
      const Slot& slot = site.arguments[i];
      std::memcpy(&value, thread.BytesOf(slot),
                  std::min(slot.bytes, sizeof(value)));
    }
    return value;
  };
  Program& program = *thread.launch().program;

  uint64_t result = 0;
  if (name == "vprintf") {
    result = Print(thread, ReadString(thread, argument(0)), argument(1));
  } else if (name == "malloc") {
    const uint64_t bytes = argument(0);
    if (bytes <= thread.launch().heap_bytes) result = program.Allocate(bytes);
  } else if (name == "free") {
    thread.block().grid.recent = {};
    if (argument(0) != 0 && !program.Free(argument(0))) {
      thread.Fault(CUDA_ERROR_ILLEGAL_ADDRESS, "free of a foreign pointer");
    }
  } else {
    thread.Fault(CUDA_ERROR_LAUNCH_FAILED,
                 "assertion failed: " + ReadString(thread, argument(0)));
  }
  for (const Slot& slot : site.results) {
    std::memcpy(thread.BytesOf(slot), &result,
                std::min(slot.bytes, sizeof(result)));
  }
}

}  // namespace libacc::stand_in::ptx
