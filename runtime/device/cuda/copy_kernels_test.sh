#!/bin/sh
# Assembles the PTX, so that a mistake in it shows on a machine with no GPU.
set -eu

PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin
if ! command -v ptxas >/dev/null; then
  echo "Skipped: there is no ptxas."
  exit 0
fi
ptxas --gpu-name sm_80 --warning-as-error --output-file "$TEST_TMPDIR/cubin" "$1"
