// The entry point of libacc's plugin, which serves cc1, cc1plus and f951.

#include "tools/installed/compiler/plugin/host_copies.h"
#include "tools/installed/compiler/plugin/launch_pass.h"
#include "tools/installed/compiler/plugin/loops/loops.h"
#include "tools/installed/compiler/plugin/lower.h"
#include "tools/installed/compiler/plugin/offload_stream.h"
#include "tools/installed/compiler/plugin/routines.h"
// GCC's other headers come after its main ones.
#include "plugin-version.h"

// NOLINTNEXTLINE(readability-identifier-naming): GCC looks it up by this name.
int plugin_is_GPL_compatible;

namespace libacc::plugin {
namespace {

Options options;
void (*parse_with_gcc)();

// gfortran has read all its lines by now. The generated ones get the user's
// file name back, and count as a system header's so that they draw no warning.
void QuietGeneratedLines() {
  for (size_t i = 0; i < LINEMAPS_ORDINARY_USED(line_table); ++i) {
    line_map_ordinary* const map = LINEMAPS_ORDINARY_MAP_AT(line_table, i);
    std::string_view file = map->to_file ? map->to_file : "";
    if (!file.ends_with(marker::kGeneratedSuffix)) continue;
    file.remove_suffix(marker::kGeneratedSuffix.size());
    map->to_file = ggc_alloc_string(file.data(), static_cast<int>(file.size()));
    map->sysp = 1;
  }
}

void Parse() {
  QuietGeneratedLines();
  parse_with_gcc();
  if (flag_openacc && !flag_syntax_only && !seen_error()) LowerSource(options);
  PrintReport();
}

}  // namespace
}  // namespace libacc::plugin

int plugin_init(plugin_name_args* plugin, plugin_gcc_version* version) {
  using namespace libacc::plugin;  // NOLINT(google-build-using-namespace)
  // A package manager that moves GCC changes the paths in its configuration.
  plugin_gcc_version built_for = gcc_version;
  built_for.configuration_arguments = version->configuration_arguments;
  if (!plugin_default_version_check(version, &built_for)) {
    error("%s was built for another build of GCC", plugin->full_name);
    return 1;
  }
  for (const plugin_argument& argument :
       std::span(plugin->argv, plugin->argc)) {
    options.report |= std::string_view(argument.key) == "report";
  }
  parse_with_gcc = std::exchange(lang_hooks.parse_file, Parse);
  register_callback(plugin->base_name, PLUGIN_REGISTER_GGC_ROOTS, nullptr,
                    const_cast<ggc_root_tab*>(RoutineRoots()));
  register_callback(plugin->base_name, PLUGIN_ATTRIBUTES,
                    RegisterRoutineAttribute, nullptr);
  RegisterLaunchPass(plugin->base_name);
  RegisterOffloadStream(plugin->base_name);
  RegisterHostCopies(plugin->base_name);
  return 0;
}
