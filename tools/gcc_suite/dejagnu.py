"""Reads the DejaGnu directives, such as `{ dg-do run }`, that say how to build and judge a test."""

from __future__ import annotations

import fnmatch
import re
from collections.abc import Collection
from dataclasses import dataclass, field

# Like DejaGnu, take each line's text from the first `{ dg-` to the last closing brace.
DIRECTIVE = re.compile(r"\{[ \t]+(dg-[-a-z]+)[ \t]+(.*)[ \t]+\}")
ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


@dataclass
class Directives:
    runs: bool = True  # False for a test that is only compiled, or a part of another.
    supported: bool = True
    flags: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    env: dict[str, str] = field(default_factory=dict)
    should_fail: bool = False  # The program must end in an error.
    known_failure: bool = False  # GCC itself does not expect to pass.
    reads_clock: bool = False  # It compares times, so it needs the device to itself.
    output: list[str] = field(default_factory=list)  # Regular expressions, in order.


def split_words(text: str) -> list[str]:
    """Splits a Tcl list: braces nest and keep their text, quotes and backslashes escape."""
    words = []
    rest = text.strip()
    while rest:
        if rest[0] == "{":
            end = closing_brace(rest)
            words.append(rest[1:end])
            rest = rest[end + 1 :].lstrip()
            continue
        word = re.match(r'"((?:\\.|[^"\\])*)"|([^"\s]\S*)', rest)
        if not word:
            raise ValueError(f"unclosed quote in {text!r}")
        words.append(re.sub(r"\\(.)", lambda m: ESCAPES.get(m[1], m[1]), word[1] or word[2] or ""))
        rest = rest[word.end() :].lstrip()
    return words


def closing_brace(text: str) -> int:
    depth = 0
    for token in re.finditer(r"\\.|[{}]", text):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if depth == 0:
            return token.start()
    raise ValueError(f"unclosed brace in {text!r}")


def holds(selector: str, facts: Collection[str]) -> bool:
    """Evaluates a selector against the effective targets and the triplet in `facts`."""
    words = split_words(selector)
    if words[0] == "!":
        return not holds(words[1], facts)
    if "&&" in words:
        return all(holds(word, facts) for word in words[::2])
    if words == [selector]:
        return any(fnmatch.fnmatchcase(fact, selector) for fact in facts)
    return any(holds(word, facts) for word in words if word != "||")


def targeted(clauses: list[str], facts: Collection[str]) -> bool:
    """Tells whether a directive applies, given its optional `{ target S }` or `{ xfail S }`."""
    if not clauses:
        return True
    keyword, selector = clauses[0].split(None, 1)
    return holds(selector, facts) == (keyword == "target")


def condition_met(words: list[str], facts: Collection[str], flags: Collection[str]) -> bool:
    """Evaluates `COMMENT [SELECTOR [FLAGS [UNLESS_FLAGS]]]`."""

    def any_group_given(groups: str) -> bool:
        return any(
            all(fnmatch.filter(flags, pattern) for pattern in group.split())
            for group in split_words(groups)
            if group
        )

    defaults = ["", "*-*-*", "*", ""]
    _, selector, wanted, unwanted = words + defaults[len(words) :]
    return holds(selector, facts) and any_group_given(wanted) and not any_group_given(unwanted)


def parse(source: str, facts: Collection[str], flags: Collection[str]) -> Directives:
    """Returns what `source` asks for, on a target with these `facts` and compiler `flags`."""
    result = Directives(reads_clock="gettimeofday" in source or "timer.h" in source)
    for name, text in DIRECTIVE.findall(source):
        if name == "dg-do":
            action, *clauses = split_words(text)
            result.runs = action == "run"
            result.supported &= targeted(clauses, facts)
        elif name in ("dg-options", "dg-additional-options"):
            options, *clauses = split_words(text)
            result.flags += options.split() if targeted(clauses, facts) else []
        elif name == "dg-additional-sources":
            result.sources += split_words(text)[0].split()
        elif name == "dg-set-target-env-var":
            variable, value = split_words(text)
            result.env[variable] = value
        elif name == "dg-require-effective-target":
            result.supported &= split_words(text)[0] in facts
        elif name == "dg-skip-if":
            result.supported &= not condition_met(split_words(text), facts, flags)
        elif name == "dg-shouldfail":
            result.should_fail |= condition_met(split_words(text), facts, flags)
        elif name in ("dg-xfail-if", "dg-xfail-run-if"):
            result.known_failure |= condition_met(split_words(text), facts, flags)
        elif name == "dg-output":
            pattern, *clauses = split_words(text)
            result.output += [pattern] if targeted(clauses, facts) else []
    return result
