"""A checkout of this project as its users run it: in processes of its own."""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

import psutil

from hms_dgl.errors import DataError

_WATCH_SECONDS = 0.02


@dataclass(frozen=True)
class Checkout:
    root: Path
    parser: str
    scratch: Path

    def start(self, *words: object) -> subprocess.Popen[str]:
        """With compiled modules kept, as in an installed package, and with no limit on threads."""
        unset = ("PYTHONDONTWRITEBYTECODE", "OMP_NUM_THREADS", "MKL_NUM_THREADS")
        environment = {name: value for name, value in os.environ.items() if name not in unset}
        environment |= {"PYTHONPYCACHEPREFIX": str(self.scratch / "compiled")}
        environment |= {"PYTHONPATH": os.pathsep.join([str(self.root), *filter(None, [os.getenv("PYTHONPATH")])])}
        command = [sys.executable, "-P", *map(str, words)]
        with (self.scratch / "errors").open("w") as errors:
            return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, env=environment, encoding="utf-8")

    def output(self, *words: object) -> str:
        with self.start(*words) as process:
            printed, _ = process.communicate()
        self._check(process)
        return printed

    def solve(self, *words: object) -> tuple[float, float]:
        """The seconds and the peak megabytes of one `hms solve` that prints little."""
        start, peak = time.perf_counter(), 0.0
        with self.start("-m", "hms_dgl", "solve", "--parser", self.parser, *words) as process:
            while process.poll() is None:
                peak = max(peak, megabytes(process.pid))
                time.sleep(_WATCH_SECONDS)
        self._check(process)
        return time.perf_counter() - start, peak

    @contextmanager
    def serving(self) -> Iterator["Server"]:
        with self.start("-m", "hms_dgl", "serve", "--parser", self.parser, "--port", 0) as process:
            try:
                assert process.stdout
                if not (address := re.search(r"http://\S+", process.stdout.readline())):
                    raise self._failure()
                yield Server(address[0], process.pid)
            finally:
                process.kill()

    def _check(self, process: subprocess.Popen[str]) -> None:
        if process.returncode:
            raise self._failure()

    def _failure(self) -> DataError:
        return DataError(f"the solver of {self.root} failed: {(self.scratch / 'errors').read_text().strip()[-200:]}")


@dataclass(frozen=True)
class Server:
    address: str
    process: int

    def solve(self, **question: Any) -> float:
        """The seconds that it takes."""
        request = Request(f"{self.address}solve", json.dumps(question).encode(), {"Content-Type": "application/json"})
        start = time.perf_counter()
        with build_opener(ProxyHandler({})).open(request) as reply:
            reply.read()
        return time.perf_counter() - start


def megabytes(process: int) -> float:
    """Resident now, with its workers'; none once it has ended."""
    with suppress(psutil.Error):
        parent = psutil.Process(process)
        return float(sum(one.memory_info().rss for one in (parent, *parent.children(recursive=True))) / 2**20)
    return 0
