"""Stand-ins for the rule sets that Bazel 7 downloads only to re-export native rules."""

def _forward(*rules):
    return "".join(["def %s(**kwargs):\n    native.%s(**kwargs)\n" % (r, r) for r in rules])

def _one_file_each(folder, rules):
    return {"%s/%s.bzl" % (folder, rule): _forward(rule) for rule in rules}

_SELECTS = """
def _config_setting_group(name, match_any, visibility = None):
    conditions = {c: c for c in match_any[:-1]}
    conditions["//conditions:default"] = match_any[-1]
    native.alias(name = name, actual = select(conditions), visibility = visibility)

selects = struct(config_setting_group = _config_setting_group)
"""

_COVERAGE = """
package(default_visibility = ["//visibility:public"])
filegroup(name = "coverage_report_generator")
filegroup(name = "lcov_merger")
"""

_CC = ["cc_binary", "cc_import", "cc_library", "cc_test"]
_PYTHON = ["py_binary", "py_library", "py_test"]

_REPOSITORIES = {
    "bazel_skylib": {
        "bzl_library.bzl": "def bzl_library(name, **kwargs):\n    native.filegroup(name = name)\n",
        "lib/selects.bzl": _SELECTS,
    },
    "remote_coverage_tools": {"BUILD": _COVERAGE},
    "rules_cc": _one_file_each("cc", _CC) | {
        "cc/common/cc_common.bzl": "load(':native.bzl', 'common')\ncc_common = common\n",
        "cc/common/cc_info.bzl": "load(':native.bzl', 'info')\nCcInfo = info\n",
        "cc/common/native.bzl": "common = cc_common\ninfo = CcInfo\n",
        "cc/defs.bzl": _forward("cc_toolchain", "cc_toolchain_suite", *_CC),
    },
    "rules_java": {"java/defs.bzl": _forward("java_binary", "java_import", "java_runtime", "java_toolchain")},
    "rules_python": _one_file_each("python", _PYTHON) | {"python/defs.bzl": _forward(*_PYTHON)},
    "rules_shell": _one_file_each("shell", ["sh_binary", "sh_library", "sh_test"]),
}

def _stand_in_impl(ctx):
    for path, text in ctx.attr.files.items():
        ctx.file(path.rpartition("/")[0] + "/BUILD" if "/" in path else "BUILD", "")
        ctx.file(path, text)

_stand_in = repository_rule(implementation = _stand_in_impl, attrs = {"files": attr.string_dict()})

def offline_rule_sets():
    """Declares each rule set that the workspace has not declared itself."""
    for name, files in _REPOSITORIES.items():
        if not native.existing_rule(name):
            _stand_in(name = name, files = files)
