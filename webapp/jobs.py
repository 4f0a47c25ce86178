"""Computing each tab's study in the background. A tab that moves on cancels the one it had."""

import logging
import math
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pgm_engine import PgmError
from webapp.studies.study import Interim, Progress

MAX_JOBS = 8
_SECONDS_BETWEEN_REPORTS = 0.25  # Each one makes the page refresh its panels.

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Outcome:
    """Once it `is_done`, it has a `result` or a `problem`. Before that, a result is an interim one."""

    is_done: bool = False
    result: Any = None
    problem: str = ""
    progress: object = None


NOT_YET = Outcome()


class _Cancelled(Exception):
    """Nobody waits for the result any more."""


class Job:
    def __init__(self, subject: object, work: Callable[[Progress], object]) -> None:
        self.subject = subject
        self.is_cancelled = False
        self._outcome, self._reported = NOT_YET, -math.inf
        self._thread = threading.Thread(target=self._run, args=[work], daemon=True)
        self._thread.start()

    def outcome(self, patience: float) -> Outcome:
        self._thread.join(patience)
        return self._outcome

    def _report(self, progress: object) -> None:
        if self.is_cancelled:
            raise _Cancelled
        if isinstance(progress, Interim):
            self._outcome = Outcome(result=progress.result)
        elif time.monotonic() - self._reported > _SECONDS_BETWEEN_REPORTS:
            self._outcome = Outcome(result=self._outcome.result, progress=progress)
            self._reported = time.monotonic()

    def _run(self, work: Callable[[Progress], object]) -> None:
        try:
            self._outcome = Outcome(True, work(self._report))
        except _Cancelled:
            pass
        except PgmError as error:
            self._outcome = Outcome(True, problem=str(error))
        except Exception as error:
            _log.exception("A study failed")
            self._outcome = Outcome(True, problem=f"That could not be computed: {error!r}")


class Jobs:
    """One model's jobs, at most one for each tab."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._by_author: OrderedDict[str, Job] = OrderedDict()

    def job(self, author: str, subject: object, work: Callable[[Progress], object]) -> Job:
        """The tab's job on this subject, started now if need be."""
        with self._lock:
            job = self._by_author.pop(author, None)
            if job and job.subject != subject:
                job.is_cancelled = True
            self._by_author[author] = Job(subject, work) if job is None or job.is_cancelled else job
            if len(self._by_author) > MAX_JOBS:
                self._by_author.popitem(last=False)[1].is_cancelled = True
            return self._by_author[author]

    def result(self, author: str) -> object:
        """That of the tab's job, if it is done."""
        job = self._by_author.get(author)
        outcome = job.outcome(0) if job else NOT_YET
        return outcome.result if outcome.is_done else None

    def cancel(self, author: str) -> None:
        with self._lock:
            if job := self._by_author.pop(author, None):
                job.is_cancelled = True
