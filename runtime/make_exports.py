"""Writes the version script of libacc.so and its aliases under libgomp's versions.

Usage: make_exports.py VERSION_SCRIPT ASSEMBLY SYMBOL_LIST...

A line of a symbol list is a name and its version in libgomp, or a dash. Each
symbol is exported as NAME@@LIBACC_1, which libgomp can't satisfy, so whatever is
linked with -lacc gets libacc. It is also exported under libgomp's version, which
is what a program that is linked with libgomp asks for when libacc is preloaded.
"""

import sys
from pathlib import Path

OWN_VERSION = "LIBACC_1"


def read_symbols(paths: list[str]) -> dict[str, str]:
    lines = (line for path in paths for line in Path(path).read_text().splitlines())
    return {words[0]: words[1] for line in lines if (words := line.partition("#")[0].split())}


def version_script(symbols: dict[str, str]) -> str:
    """libgomp's versions list no names: .symver assigns them, and a list would draw warnings."""
    own = f"{OWN_VERSION} {{ global: {'; '.join(sorted(symbols))}; local: *; }};\n"
    return own + "".join(f"{version} {{}};\n" for version in sorted(set(symbols.values()) - {"-"}))


def aliases(symbols: dict[str, str]) -> str:
    """An alias is a jump, which keeps the caller's return address for messages."""
    text = '.section .note.GNU-stack, "", @progbits\n.text\n'
    for name, version in sorted(symbols.items()):
        if version != "-":
            text += (
                f".globl gomp_{name}\n.type gomp_{name}, @function\n"
                f"gomp_{name}: jmp {name}@PLT\n.symver gomp_{name}, {name}@{version}\n"
            )
    return text


def main(script: str, assembly: str, *lists: str) -> None:
    symbols = read_symbols(list(lists))
    Path(script).write_text(version_script(symbols))
    Path(assembly).write_text(aliases(symbols))


if __name__ == "__main__":
    main(*sys.argv[1:])
