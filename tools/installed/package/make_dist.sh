#!/bin/bash
# Usage: make_dist.sh TARBALL VERSION_HEADER FILE...
#
# Lays the files out as a prefix, by their kind, and archives it.
set -euo pipefail
tarball=$1
version=$(sed -n 's/.*kVersion.* = "\(.*\)";/\1/p' "$2")
shift 2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
prefix=$work/libacc-${version:?}
sources=$prefix/share/libacc/plugin

for file; do
  name=${file##*/}
  case /$file in
    */tools/installed/compiler/*.cc | */tools/installed/compiler/*.h)
      install -D -m 644 "$file" "$sources/tools/installed/compiler/${file##*tools/installed/compiler/}"
      continue
      ;;
  esac
  case $name in
    LICENSE | NOTICE) install -D -m 644 "$file" "$prefix/share/doc/libacc/$name" ;;
    *.h | *.f90 | *.mod) install -D -m 644 "$file" "$prefix/include/$name" ;;
    *.pc.in) install -D -m 644 "$file" "$prefix/lib/pkgconfig/${name%.in}" ;;
    *.cmake*) install -D -m 644 "$file" "$prefix/lib/cmake/libacc/${name%.in}" ;;
    *.a) install -D -m 644 "$file" "$prefix/lib/libacc/accel/nvptx-none/$name" ;;
    *.so*) install -D "$file" "$prefix/lib/$name" ;;
    *) install -D "$file" "$prefix/bin/$name" ;;
  esac
done
strip --strip-debug "$prefix"/bin/* "$prefix"/lib/*.so*
ln -s libacc.so.1 "$prefix/lib/libacc.so"

# The plugin for this GCC, and what builds one for another.
build_id=$("$prefix/bin/acc-gcc" --acc-build-id)
mkdir -p "$prefix/lib/libacc/plugin/$build_id" "$prefix/lib/libacc/accel/nvptx-none"
mv "$prefix/lib/libacc_plugin.so" "$prefix/lib/libacc/plugin/$build_id"
install -D -m 644 "$prefix/include/accx_facts.h" "$sources/include/accx_facts.h"
# tools/installed/compiler/driver/offload_link.h tells why.
ln -s ../../../../bin/acc-gcc "$prefix/lib/libacc/accel/nvptx-none/mkoffload"

sed -i "s/@VERSION@/$version/" "$prefix"/lib/pkgconfig/* "$prefix"/lib/cmake/libacc/*

tar czf "$tarball" -C "$work" --sort=name --mtime=2000-01-01 --owner=0 --group=0 "${prefix##*/}"
