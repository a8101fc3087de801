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

for file; do
  name=${file##*/}
  case $name in
    *.h | *.f90 | *.mod) install -D -m 644 "$file" "$prefix/include/$name" ;;
    *.pc.in) install -D -m 644 "$file" "$prefix/lib/pkgconfig/${name%.in}" ;;
    *.cmake*) install -D -m 644 "$file" "$prefix/lib/cmake/libacc/${name%.in}" ;;
    *.so*) install -D "$file" "$prefix/lib/$name" ;;
    *) install -D "$file" "$prefix/bin/$name" ;;
  esac
done
strip --strip-debug "$prefix"/bin/* "$prefix"/lib/*.so*
ln -s libacc.so.1 "$prefix/lib/libacc.so"
sed -i "s/@VERSION@/$version/" "$prefix"/lib/pkgconfig/* "$prefix"/lib/cmake/libacc/*

tar czf "$tarball" -C "$work" --sort=name --mtime=2000-01-01 --owner=0 --group=0 "${prefix##*/}"
