#!/bin/bash
# Usage: link_stub.sh LIBRARY STUB
#
# Writes a library with LIBRARY's exported names and default versions, and no
# code. Programs link against it, so they are rebuilt only when the interface
# changes: an offloading link takes seconds.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

nm -D --defined-only --extern-only "$1" |
  awk '$2 != "A" && $3 !~ /[^@]@[^@]/ { sub("@@", " ", $3); print $3 }' | sort >"$work/symbols"
awk '{ print "void " $1 "(void) {}" }' "$work/symbols" >"$work/stub.c"
awk '$2 { names[$2] = names[$2] $1 "; " }
     END { for (version in names) print version " { " names[version] "};"; print "STUB {};" }' \
  "$work/symbols" | sort >"$work/versions"
gcc -w -shared -fPIC -nostdlib -s -o "$2" "$work/stub.c" \
  -Wl,-soname,libacc.so.1 -Wl,--version-script="$work/versions"
