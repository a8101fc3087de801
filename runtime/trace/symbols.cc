#include "runtime/trace/symbols.h"

#include <backtrace.h>
#include <cxxabi.h>

#include <cerrno>
#include <cstdlib>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "runtime/base/link_map.h"
#include "runtime/trace/tail_calls.h"

namespace libacc {
namespace {

std::string_view BaseName(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

// A symbol as its source spells it.
std::string SourceName(std::string_view symbol) {
  // Drops the compiler's suffixes: "count.1", "step.constprop.0".
  std::string name(symbol.substr(0, symbol.find_first_of(".@", 1)));
  if (absl::StartsWith(name, "_Z")) {
    const std::unique_ptr<char, decltype(&std::free)> demangled(
        abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr),
        std::free);
    if (demangled != nullptr) return demangled.get();
  }
  // gfortran's "__ocean_MOD_rho".
  if (absl::StartsWith(name, "__") && absl::StrContains(name, "_MOD_")) {
    return absl::StrReplaceAll(name.substr(2), {{"_MOD_", "::"}});
  }
  return name;
}

// The executable or a shared library.
struct LoadedObject {
  uintptr_t base = 0;
  std::string path;

  bool operator==(const LoadedObject&) const = default;
};

LoadedObject ToObject(const dl_phdr_info& info) {
  const bool is_executable = *info.dlpi_name == '\0';
  return {info.dlpi_addr,
          is_executable ? program_invocation_name : info.dlpi_name};
}

// The object that has all of `range` in one readable segment.
std::optional<LoadedObject> ObjectAt(HostRange range) {
  std::optional<LoadedObject> object;
  ForEachSegmentAround(
      range, [&](const dl_phdr_info& info, const Elf64_Phdr& segment) {
        if (segment.p_type == PT_LOAD && (segment.p_flags & PF_R) != 0) {
          object = ToObject(info);
        }
      });
  return object;
}

std::optional<LoadedObject> ObjectAt(uintptr_t address) {
  return ObjectAt({HostAddress(address), 1});
}

bool IsInLibacc(HostAddress address) {
  return ObjectAt(address.value()) ==
         ObjectAt(reinterpret_cast<uintptr_t>(&IsInLibacc));
}

// Missing information is not an error: the answer just says less.
void IgnoreError(void* /*data*/, const char* /*message*/, int /*number*/) {}

class Symbolizer {
 public:
  static Symbolizer& Get() {
    static auto* const symbolizer = new Symbolizer;
    return *symbolizer;
  }

  const SourcePosition& PositionOf(CallSite site) {
    const uint64_t unloads = CountUnloadedObjects();
    const auto address = reinterpret_cast<uintptr_t>(site.return_address);
    const std::lock_guard lock(mutex_);
    Known& known = known_[{site.caller, address}];
    // After a dlclose, another library may lie at this address. If none does,
    // the old answer is the best there is.
    if (known.position == nullptr ||
        (known.unloads != unloads && ObjectAt(address).has_value())) {
      SourcePosition position = Resolve(site.caller, address);
      if (known.position == nullptr ||
          known.position->label != position.label) {
        known.position = &positions_.emplace_back(std::move(position));
      }
    }
    known.unloads = unloads;
    return *known.position;
  }

  std::string VariableAt(uintptr_t address) {
    const std::optional<LoadedObject> object = ObjectAt(address);
    if (!object) return "";
    const std::lock_guard lock(mutex_);
    const Symbol symbol = SymbolAt(*object, address);
    if (symbol.name.empty() || symbol.start == address) return symbol.name;
    return absl::StrCat(symbol.name, "+", address - symbol.start);
  }

 private:
  struct Known {
    const SourcePosition* position = nullptr;
    uint64_t unloads = 0;
  };
  struct Symbol {
    std::string name;
    uintptr_t start = 0;
    size_t size = 0;
  };

  // libbacktrace reads the objects that are loaded when a state is first used,
  // and can neither add to a state nor free it.
  backtrace_state* StateFor(const LoadedObject& object) {
    if (!absl::c_linear_search(objects_, object)) {
      objects_.clear();
      ForEachLoadedObject([this](const dl_phdr_info& info) {
        objects_.push_back(ToObject(info));
      });
      state_ = backtrace_create_state(nullptr, 0, IgnoreError, nullptr);
    }
    return state_;
  }

  Symbol SymbolAt(const LoadedObject& object, uintptr_t address) {
    Symbol symbol;
    backtrace_state* const state = StateFor(object);
    if (state == nullptr) return symbol;
    backtrace_syminfo(
        state, address,
        [](void* result, uintptr_t, const char* name, uintptr_t start,
           uintptr_t size) {
          if (name == nullptr) return;
          *static_cast<Symbol*>(result) = {SourceName(name), start, size};
        },
        IgnoreError, &symbol);
    return symbol;
  }

  SourcePosition LineAt(const LoadedObject& object, uintptr_t address) {
    SourcePosition position;
    backtrace_state* const state = StateFor(object);
    if (state == nullptr) return position;
    backtrace_pcinfo(
        state, address,
        [](void* result, uintptr_t, const char* file, int line,
           const char* function) {
          if (file == nullptr || line == 0) return 0;
          *static_cast<SourcePosition*>(result) = {
              file, line, function == nullptr ? "" : SourceName(function)};
          return 1;  // The innermost of the inlined calls comes first.
        },
        IgnoreError, &position);
    return position;
  }

  // The jumps into libacc that could have been made with this return address.
  std::vector<HostAddress> TailCallsBehind(HostAddress return_address) {
    const HostAddress callee = FindCallee(return_address, [](HostRange range) {
      return ObjectAt(range).has_value();
    });
    const std::optional<LoadedObject> object = ObjectAt(callee.value());
    if (!object || IsInLibacc(callee)) return {};
    const Symbol symbol = SymbolAt(*object, callee.value());
    if (symbol.start != callee.value()) return {};
    const HostRange function = {callee, symbol.size};
    const auto is_readable = [function](HostRange range) {
      return function.Contains(range) || ObjectAt(range).has_value();
    };
    return FindJumps(function, is_readable, IsInLibacc);
  }

  SourcePosition Resolve(const Caller* caller, uintptr_t return_address) {
    const std::vector<HostAddress> jumps =
        TailCallsBehind(HostAddress(return_address));
    if (jumps.empty()) return ResolveCall(caller, return_address);
    SourcePosition position = ResolveCall(caller, jumps.front().value());
    for (const HostAddress jump : std::span(jumps).subspan(1)) {
      const std::string label = ResolveCall(caller, jump.value()).label;
      if (!absl::StrContains(position.label + " ", label + " ")) {
        absl::StrAppend(&position.label, " or ", label);
      }
    }
    return position;
  }

  SourcePosition ResolveCall(const Caller* caller, uintptr_t return_address) {
    // The instruction after a call often belongs to the next line.
    const uintptr_t call = return_address - 1;
    SourcePosition position;
    if (const std::optional<LoadedObject> object = ObjectAt(call)) {
      position = LineAt(*object, call);
      Symbol symbol = SymbolAt(*object, call);
      if (position.function.empty()) position.function = symbol.name;
      if (symbol.name.empty()) {
        symbol = {std::string(BaseName(object->path)), object->base};
      }
      position.label = absl::StrFormat("%s+0x%x", symbol.name,
                                       return_address - symbol.start);
    } else {
      position.label = return_address == 0
                           ? "an unknown place"
                           : ToString(HostAddress(return_address));
    }
    if (caller != nullptr && caller->file != nullptr) {
      position.file = caller->file;
      position.line = caller->line;
      if (caller->function != nullptr) position.function = caller->function;
    }
    if (!position.file.empty()) {
      position.label =
          absl::StrCat(BaseName(position.file), ":", position.line);
    }
    return position;
  }

  std::mutex mutex_;  // Guards all below.
  backtrace_state* state_ = nullptr;
  std::vector<LoadedObject> objects_;  // Those that state_ knows.
  std::deque<SourcePosition> positions_;
  absl::flat_hash_map<std::pair<const Caller*, uintptr_t>, Known> known_;
};

}  // namespace

const SourcePosition& PositionOf(CallSite site) {
  return Symbolizer::Get().PositionOf(site);
}

std::string Describe(CallSite site) {
  if (site.caller == nullptr) return "libacc itself";
  const SourcePosition& position = PositionOf(site);
  std::string text = absl::StrCat(site.caller->name, " at ", position.label);
  if (!position.file.empty() && !position.function.empty()) {
    absl::StrAppend(&text, " (in ", position.function, ")");
  }
  return text;
}

std::string VariableAt(HostAddress address) {
  return Symbolizer::Get().VariableAt(address.value());
}

}  // namespace libacc
