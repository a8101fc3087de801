#!/bin/sh
# Assembles the PTX, so that a mistake in it shows on a machine with no GPU.
# The arguments are ptxas and the file.
set -eu

"$1" --gpu-name sm_80 --warning-as-error --output-file "$TEST_TMPDIR/cubin" "$2"
