# What the test programs share. The headers go among an acc_program's sources.

package(default_visibility = ["//tests:__subpackages__"])

filegroup(
    name = "support",
    srcs = glob(["*.h"]),
)

# For a test that must do less under ThreadSanitizer.
config_setting(
    name = "tsan",
    define_values = {"sanitizer": "tsan"},
)
