// Sends a launch to accx_launch, once GCC has made its kernel a function.
//
//   accx_launch_marker(&site, values, &t, &sum);
//   addresses = {&arguments, &t};
//   GOACC_parallel_keyed(-1, kernel, 2, addresses, sizes, kinds, 0);
//
// becomes
//
//   addresses = {&arguments, &sum};
//   accx_launch(&site, values, kernel, 2, addresses, sizes);

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_LAUNCH_PASS_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_LAUNCH_PASS_H_

namespace libacc::plugin {

void RegisterLaunchPass(const char* plugin_name);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_LAUNCH_PASS_H_
