package(default_visibility = ["//visibility:public"])

config_setting(
    name = "asan",
    define_values = {"sanitizer": "asan"},
)

config_setting(
    name = "tsan",
    define_values = {"sanitizer": "tsan"},
)
