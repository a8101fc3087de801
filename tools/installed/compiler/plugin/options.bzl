"""How the sources that include GCC's headers are compiled."""

# GCC's classes have no type information. The plugin's own work is too little to
# be worth optimising further.
PRECOMPILED_OPTIONS = ["-fno-rtti", "-O1"]

PLUGIN_OPTIONS = PRECOMPILED_OPTIONS + ["-include", "tools/installed/compiler/plugin/gcc_headers.h"]
