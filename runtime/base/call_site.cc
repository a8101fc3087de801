#include "runtime/base/call_site.h"

#include <map>
#include <mutex>
#include <string>
#include <tuple>

namespace libacc {

const Caller* InternCaller(std::string_view name, std::string_view file,
                           int line) {
  using Key = std::tuple<int, std::string, std::string>;
  static constinit std::mutex mutex;
  static auto* const callers = new std::map<Key, Caller, std::less<>>;

  const std::lock_guard lock(mutex);
  auto it = callers->find(std::tuple(line, name, file));
  if (it == callers->end()) {
    it = callers->emplace(Key(line, name, file), Caller{}).first;
    const auto& [kept_line, kept_name, kept_file] = it->first;
    it->second = {kept_name.c_str(), file.empty() ? nullptr : kept_file.c_str(),
                  kept_line};
  }
  return &it->second;
}

}  // namespace libacc
