"""What the host and the device should hold, byte by byte (OpenACC 3.3, 2.6 and 2.7)."""

from __future__ import annotations

from collections.abc import Callable, Iterable

# How the probes print a byte, or what the model expects in its place.
ABSENT = "--"
UNDEFINED = "**"  # Any value.
OPEN = "??"  # Any value, or absent.

COPIES_IN = {"copy", "copyin"}
COPIES_OUT = {"copy", "copyout"}


def agrees(expected: str, seen: str) -> bool:
    return expected in (seen, OPEN) or (expected == UNDEFINED and seen != ABSENT)


class Block:
    """Contiguous host memory. Each byte has its own reference count."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.host = [UNDEFINED] * size
        self.device = [ABSENT] * size
        self._counts = [0] * size

    @property
    def whole(self) -> range:
        return range(self.size)

    def is_present(self, offset: int) -> bool:
        return self._counts[offset] > 0

    def enter(self, clause: str, offsets: Iterable[int]) -> None:
        for i in offsets:
            if self._counts[i] == 0:
                self.device[i] = self.host[i] if clause in COPIES_IN else UNDEFINED
            self._counts[i] += 1

    def exit(self, clause: str, offsets: Iterable[int]) -> None:
        for i in offsets:
            self._counts[i] -= 1
            if self._counts[i] == 0:
                if clause in COPIES_OUT:
                    self.host[i] = self.device[i]
                self.device[i] = ABSENT

    def update(self, clause: str, offsets: Iterable[int]) -> None:
        source, target = (self.device, self.host) if clause == "self" else (self.host, self.device)
        for i in offsets:
            target[i] = source[i]

    def compute(self, offsets: Iterable[int], change: Callable[[int], int]) -> None:
        """A kernel changes each of those bytes."""
        for i in offsets:
            if self.device[i] != UNDEFINED:
                self.device[i] = f"{change(int(self.device[i], 16)):02x}"

    def store(self, offsets: Iterable[int], byte: int) -> None:
        """A kernel sets each of those bytes."""
        for i in offsets:
            self.device[i] = f"{byte:02x}"
