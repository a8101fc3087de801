#!/bin/sh
# Runs a program that is linked with libacc, and prints what it moved.
LIBACC_PROFILE=1 exec "$@"
