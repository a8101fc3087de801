genrule(
    name = "device_library",
    srcs = ["write_objects.py"],
    outs = ["libacc_device.a"],
    cmd = "folder=$$(mktemp -d) && python3 $< $$folder && ar rcSD $@ $$folder/*.o && rm -r $$folder",
    visibility = ["//visibility:public"],
)
