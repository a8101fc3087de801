// The one list of settings. It drives parsing, accinfo, and accrun's flags and
// help. A new setting needs a field in settings.h, a row in settings_table.cc
// and a row in docs/settings.md.

#ifndef RUNTIME_BASE_SETTINGS_TABLE_H_
#define RUNTIME_BASE_SETTINGS_TABLE_H_

#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "runtime/base/settings.h"

namespace libacc {

// How one field of Settings is read from text and written back.
struct SettingSyntax {
  // Stands for the value in help, as "SIZE" does. Empty for a switch, whose
  // flag means "on" by itself.
  std::string_view placeholder;
  std::string_view accepted;
  // `text` is neither empty nor padded. Returns whether it is accepted.
  bool (*parse)(std::string_view text, Settings& settings);
  std::string (*print)(const Settings& settings);
};

struct Setting {
  std::string_view variable;  // "LIBACC_LOG"
  std::string_view flag;      // "log", for accrun's --log.
  SettingSyntax syntax;
  std::string_view help;
};

std::span<const Setting> AllSettings();

// Stores `text` in the setting's field. Blank text changes nothing.
absl::Status Assign(const Setting& setting, std::string_view text,
                    Settings& settings);

}  // namespace libacc

#endif  // RUNTIME_BASE_SETTINGS_TABLE_H_
