// GCC's headers, in the order that they need, and what differs between its
// releases. Every file of the plugin includes this one first.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_GCC_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_GCC_H_

// GCC's headers poison names that the standard ones use, so those come first.
#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <variant>
#include <vector>

// clang-format off
#include "gcc-plugin.h"
#include "tree.h"
#include "stringpool.h"
#include "attribs.h"
#include "cgraph.h"
#include "diagnostic-core.h"
#include "fold-const.h"
#include "gimple-expr.h"
#include "gimplify.h"
#include "langhooks.h"
#include "stor-layout.h"
#include "tree-iterator.h"
// clang-format on

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_GCC_H_
