#include "runtime/prof/profilers.h"

#include <dlfcn.h>

#include <string>
#include <string_view>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "include/acc_callback.h"
#include "runtime/base/link_map.h"
#include "runtime/base/status.h"
#include "runtime/prof/notices.h"

namespace libacc {
namespace {

using Tool = decltype(&acc_register_library);

const void* ObjectOf(const void* symbol) {
  Dl_info info;
  return dladdr(symbol, &info) != 0 ? info.dli_fbase : nullptr;
}

// Null if the library finds only the placeholder of an OpenACC runtime, which
// in libgomp ends the process.
Tool ToolIn(void* library) {
  void* const tool = dlsym(library, "acc_register_library");
  if (tool == nullptr ||
      ObjectOf(tool) == ObjectOf(dlsym(library, "acc_prof_register"))) {
    return nullptr;
  }
  return reinterpret_cast<Tool>(tool);
}

// The executable's name is empty, which dlopen takes to mean the same.
std::vector<std::string> LoadedObjects() {
  std::vector<std::string> names;
  ForEachLoadedObject([&](const dl_phdr_info& object) {
    names.emplace_back(object.dlpi_name);
  });
  return names;
}

// Those that are linked into the program or preloaded.
std::vector<Tool> LoadedTools() {
  std::vector<Tool> tools;
  for (const std::string& name : LoadedObjects()) {
    void* const library = dlopen(name.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (library == nullptr) continue;
    if (const Tool tool = ToolIn(library)) {
      tools.push_back(tool);
    } else {
      dlclose(library);
    }
  }
  dlerror();  // Leaves no stale error for the program to find.
  return tools;
}

absl::StatusOr<Tool> OpenTool(const std::string& path) {
  void* const library = dlopen(path.c_str(), RTLD_LAZY);
  if (library == nullptr) {
    return absl::InvalidArgumentError(absl::StrCat("ACC_PROFLIB: ", dlerror()));
  }
  if (const Tool tool = ToolIn(library)) return tool;
  return absl::InvalidArgumentError(absl::StrCat(
      "ACC_PROFLIB: ", path, " does not define acc_register_library"));
}

}  // namespace

absl::Status LoadProfilers(const Settings& settings) {
  std::vector<Tool> tools = LoadedTools();
  for (const std::string_view path :
       absl::StrSplit(settings.profilers, ';', absl::SkipWhitespace())) {
    ASSIGN_OR_RETURN(const Tool tool,
                     OpenTool(std::string(absl::StripAsciiWhitespace(path))));
    tools.push_back(tool);
  }
  std::vector<Tool> called;
  for (const Tool tool : tools) {
    if (absl::c_linear_search(called, tool)) continue;
    called.push_back(tool);
    tool(acc_callback_register, acc_callback_unregister, acc_prof_lookup);
  }
  if (!tools.empty()) DismissToolsAtExit();
  return absl::OkStatus();
}

}  // namespace libacc
