# What the test programs share. The headers go among an acc_program's sources.

package(default_visibility = ["//tests:__subpackages__"])

filegroup(
    name = "support",
    srcs = glob(["*.h"]),
)
