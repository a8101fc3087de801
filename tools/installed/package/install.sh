#!/bin/bash
# Unpacks the release tarball, whose path Bazel passes first, into a prefix.
set -euo pipefail
if (($# != 2)) || [[ -z $2 || $2 == -* ]]; then
  echo "usage: tools/bazel run //:install -- PREFIX" >&2
  exit 2
fi
tarball=$PWD/$1
cd "${BUILD_WORKING_DIRECTORY:-.}"
mkdir -p "$2"
cd "$2"
# The installed include/ would mix with the source's, and break the next build.
if [[ . -ef ${BUILD_WORKSPACE_DIRECTORY:-} ]]; then
  echo "install: $PWD is libacc's source folder; choose another prefix" >&2
  exit 1
fi
# An older release's sources would be built into the plugin.
rm -rf share/libacc/plugin lib/libacc/plugin
# The prefix may be shared, like /usr/local: its folders and links stay as they are.
tar xzf "$tarball" --strip-components=1 --touch --no-same-owner --keep-directory-symlink --no-overwrite-dir
echo "Installed libacc in $PWD. Put $PWD/bin on your PATH."
