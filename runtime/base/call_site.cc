#include "runtime/base/call_site.h"

#include <map>
#include <mutex>
#include <set>
#include <string>
#include <tuple>

namespace libacc {

const char* InternName(const char* text) {
  if (text == nullptr) return nullptr;
  static constinit std::mutex mutex;
  static auto* const names = new std::set<std::string, std::less<>>;

  const std::lock_guard lock(mutex);
  const auto known = names->find(std::string_view(text));
  return (known != names->end() ? known : names->emplace(text).first)->c_str();
}

const Caller* InternCaller(std::string_view name, std::string_view file,
                           int line) {
  using Key = std::tuple<int, std::string, std::string>;
  using View = std::tuple<int, std::string_view, std::string_view>;
  struct Less : std::less<View> {
    using is_transparent [[maybe_unused]] = void;
  };
  static constinit std::mutex mutex;
  static auto* const callers = new std::map<Key, Caller, Less>;

  const std::lock_guard lock(mutex);
  auto it = callers->find(View(line, name, file));
  if (it == callers->end()) {
    it = callers->emplace(Key(line, name, file), Caller{}).first;
    const auto& [kept_line, kept_name, kept_file] = it->first;
    it->second = {kept_name.c_str(), file.empty() ? nullptr : kept_file.c_str(),
                  kept_line};
  }
  return &it->second;
}

}  // namespace libacc
