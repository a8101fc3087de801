// Sends a launch to accx_launch, once GCC has made its kernel a function.
//
//   accx_launch_marker(&site, values, &t, &sum);
//   addresses = {&arguments, &t};                addresses = {&arguments,
//   &sum}; GOACC_parallel_keyed(-1, kernel, 2,          accx_launch(&site,
//   values,
//       addresses, sizes, kinds, 0);                 kernel, 2, addresses,
//       sizes);

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_LAUNCH_PASS_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_LAUNCH_PASS_H_

namespace libacc::plugin {

void RegisterLaunchPass(const char* plugin_name);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_LAUNCH_PASS_H_
