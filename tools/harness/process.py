"""Runs one test process, with a time limit, and describes how it ended."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

# The exit status by which a test says that it cannot run on this machine.
SKIPPED = 77


@dataclass(frozen=True)
class Outcome:
    status: int | None  # Negative for a signal; None for a timeout.
    output: str  # Standard output and error, interleaved.
    seconds: float = 0

    def ending(self) -> str:
        if self.status is None:
            return f"timed out after {self.seconds:.0f} s"
        if self.status < 0:
            return f"killed by signal {-self.status} ({signal.strsignal(-self.status)})"
        return f"exit status {self.status}"

    def tail(self, lines: int) -> str:
        """Returns the end of the output, indented."""
        kept = [line for line in self.output.splitlines() if line.strip()][-lines:]
        return "".join(f"    {line[:240]}\n" for line in kept)


def run(
    command: Sequence[str],
    env: Mapping[str, str] | None = None,
    timeout: float | None = None,
    cwd: Path | None = None,
) -> Outcome:
    """Runs `command` with `env` added to the environment; a timeout ends its children too."""
    start = time.monotonic()
    # A file, unlike a pipe, does not make us wait for children that outlive the process.
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            command,
            env={**os.environ, **(env or {})},
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=timeout is not None,
        )
        status: int | None = None
        try:
            status = process.wait(timeout)
        except subprocess.TimeoutExpired:
            pass
        finally:
            if timeout is not None:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        log.seek(0)
        output = log.read().decode(errors="replace")
    # The loader only warns, and the program would then be tested on libgomp.
    if "from LD_PRELOAD cannot be preloaded" in output:
        raise OSError(output)
    return Outcome(status, output, time.monotonic() - start)


def library_path(*folders: Path) -> str:
    """Returns LD_LIBRARY_PATH with `folders` in front."""
    inherited = filter(None, [os.environ.get("LD_LIBRARY_PATH")])
    return os.pathsep.join([*(str(folder.absolute()) for folder in folders), *inherited])
