#!/bin/bash
# Depends on this checkout's last commit by its git URL, from a new Bazel
# workspace, and runs a program there. It builds the library anew under a second
# Bazel server, so it is no Bazel test.
set -euo pipefail
checkout=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
workspace=$(mktemp -d)
cd "$workspace"
trap '"$checkout/tools/bazel" clean --expunge; rm -rf "$workspace"' EXIT

cp "$checkout/tests/install/project/hello.c" .
cat >WORKSPACE <<END
load("@bazel_tools//tools/build_defs/repo:git.bzl", "git_repository")

git_repository(
    name = "libacc",
    commit = "$(git -C "$checkout" rev-parse HEAD)",
    remote = "file://$checkout",
)

load("@libacc//tools/build:deps.bzl", "libacc_deps")

libacc_deps()
END
cat >BUILD <<END
cc_binary(
    name = "hello",
    srcs = ["hello.c"],
    copts = ["\$(ACC_COPTS)", "-foffload=disable"],
    toolchains = ["@libacc//:compiler"],
    deps = ["@libacc//:acc"],
)
END
[[ $(ACC_DEVICE_TYPE=emulated "$checkout/tools/bazel" run //:hello) == "hello 7" ]]
echo "The program ran on libacc."
