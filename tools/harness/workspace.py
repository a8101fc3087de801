"""Where the checkout and its dependencies are, and what Bazel knows about its targets."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[2]
BIN = ROOT / "bazel-bin"

# The places that tools/setup fills and tools/build/deps.bzl reads.
DEPS = Path(os.environ.get("LIBACC_DEPS") or Path.home() / ".cache/libacc")
ABSEIL = Path(os.environ.get("LIBACC_ABSL") or DEPS / "absl-prebuilt")
CUDA = Path(os.environ.get("CUDA_HOME") or "/usr/local/cuda")
CUDA_INCLUDES = [DEPS / "cuda/targets/x86_64-linux/include", CUDA / "include"]
# Where tools/with_gcc has put the compiler for test programs; None for the machine's own.
TEST_GCC = Path(os.environ["TEST_GCC"]) if os.environ.get("TEST_GCC") else None


class Rule:
    """A rule in the answer to a query."""

    def __init__(self, element: ElementTree.Element) -> None:
        self.element = element
        self.label = element.attrib["name"]
        self.kind = element.attrib["class"]

    def __getitem__(self, attribute: str) -> list[str]:
        """Returns the attribute's values; for a dictionary, keys and values in turn."""
        parts = self.element.iterfind(f"*[@name='{attribute}']")
        return [e.attrib["value"] for part in parts for e in part.iter() if "value" in e.attrib]

    def dictionary(self, attribute: str) -> dict[str, str]:
        words = self[attribute]
        return dict(zip(words[::2], words[1::2]))


def bazel(*words: str) -> str:
    return subprocess.check_output([ROOT / "tools/bazel", *words], cwd=ROOT, text=True)


def query(expression: str) -> list[Rule]:
    answer = ElementTree.fromstring(bazel("query", "--output=xml", expression))
    return [Rule(element) for element in answer.findall("rule")]


def path_of(label: str) -> str:
    """Returns where a label's file lies, below ROOT or BIN."""
    return label.removeprefix("//").replace(":", "/").lstrip("/")
