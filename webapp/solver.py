"""Computing a model's results beside its edits, so that a slow query never holds one up."""

import gc
import logging
import threading
import time
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from enum import Flag, auto
from typing import Any

from pgm_engine import ImpossibleEvidence, Inference, Network, PgmError, maximal_cliques
from pgm_engine.drawing.view import Results
from pgm_engine.inference import warm_up
from webapp.document import Document

_QUICK_SECONDS = 0.3
_LARGE_TREE_CELLS = 2_000_000
# Large models take turns, which bounds their memory and leaves the processor to the small ones.
_large_turns = threading.Semaphore(2)
_compiled = threading.Event()
_compiling = threading.Lock()

_log = logging.getLogger(__name__)


def compile_engine() -> None:
    with _compiling:
        if not _compiled.is_set():
            warm_up()
            gc.freeze()  # Or a full collection, in the middle of a click, would walk all of numba.
            _compiled.set()


def is_compiled() -> bool:
    return _compiled.is_set()


def same_distribution(a: Network, b: Network) -> bool:
    """Whether two versions of a model differ at most in how they look."""
    return a is b or (
        a.names == b.names
        and a.factors == b.factors
        and all(x is y or x.states == y.states for x, y in zip(a.variables, b.variables, strict=True))
    )


class Wanted(Flag):
    """What a tab shows beside the bars. Each is worked out only if one does."""

    NOTHING = 0
    TREE = auto()
    CLIQUES = auto()


@dataclass(frozen=True)
class Answer:
    """The results for one document so far. Until its posterior is in, they are `stale`: the bars before it.

    `version` changes with the model's structure and numbers, but not with its looks or the evidence.
    `problem` says why there is no posterior, and `clash` names the findings that cannot hold together.
    """

    document: Document
    results: Results
    version: int
    wanted: Wanted = Wanted.NOTHING
    engine: Inference | None = field(default=None, repr=False)
    problem: str = ""
    clash: tuple[str, ...] = ()
    progress: float | None = None
    is_complete: bool = False

    @property
    def has_bars(self) -> bool:
        return not self.results.stale or bool(self.problem)

    @property
    def is_drawable(self) -> bool:
        lacks_tree = Wanted.TREE in self.wanted and self.results.junction_tree is None
        return self.has_bars and not lacks_tree


class _Superseded(Exception):
    """A newer question came in."""


class Solver:
    """Works on one model's latest question, in a thread that ends when that is answered."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._answer: Answer | None = None
        self._question = 0
        self._engine: Inference | None = None
        self._is_working = False
        self._started = 0.0
        self._last_duration = 0.0

    @property
    def nbytes(self) -> int:
        return self._engine.nbytes if self._engine else 0

    @property
    def is_quick(self) -> bool:
        """Whether waiting for the bars is likely to be shorter than a user notices."""
        running = time.monotonic() - self._started if self._is_working else 0
        return is_compiled() and max(running, self._last_duration) < _QUICK_SECONDS

    def ask(self, document: Document, wanted: Wanted) -> None:
        with self._changed:
            before = self._answer
            same_model = before is not None and same_distribution(before.document.model, document.model)
            if before and same_model and before.document.evidence == document.evidence:
                if wanted in before.wanted:
                    self._answer = (
                        before if before.document is document else replace(before, document=document)
                    )
                    return
                self._answer = replace(
                    before, document=document, wanted=before.wanted | wanted, is_complete=False
                )
            else:
                kept = before.results if before and same_model else Results()
                version = before.version + (not same_model) if before else 0
                bars = before.results.posterior if before else None
                results = replace(kept, evidence=document.evidence, posterior=bars, stale=True)
                self._answer = Answer(document, results, version, wanted)
            self._question += 1
            if not self._is_working:
                self._is_working, self._started = True, time.monotonic()
                threading.Thread(target=self._work, daemon=True).start()

    def answer(self, patience: float = 0, whole: bool = False) -> Answer:
        """What is known after waiting at most `patience` seconds for a picture, or for the `whole` answer."""
        with self._changed:
            self._changed.wait_for(
                lambda: self._latest.is_complete or (not whole and self._latest.is_drawable), patience
            )
            return self._latest

    @property
    def _latest(self) -> Answer:
        assert self._answer is not None, "ask first"
        return self._answer

    def _work(self) -> None:
        while True:
            with self._changed:
                question, answer, self._started = self._question, self._latest, time.monotonic()
                if answer.is_complete:
                    self._is_working = False
                    return
            try:
                self._solve_or_report(question, answer)
            except _Superseded:
                self._last_duration = max(self._last_duration, time.monotonic() - self._started)

    def _solve_or_report(self, question: int, answer: Answer) -> None:
        try:
            self._solve(question, answer)
        except _Superseded:
            raise
        except Exception as error:
            _log.exception("Inference failed")
            self._publish(question, problem=f"The marginals could not be computed: {error!r}")
        self._publish(question, is_complete=True, progress=None)

    def _solve(self, question: int, answer: Answer) -> None:
        if not is_compiled():
            compile_engine()
            self._started = time.monotonic()
        model, evidence, results = answer.document.model, answer.document.evidence, answer.results
        if self._engine is None or not same_distribution(self._engine.model, model):
            self._engine = self._engine.updated(model) if self._engine else Inference(model)
        engine = self._engine
        if Wanted.TREE in answer.wanted:
            results = replace(results, junction_tree=engine.junction_tree)
        if Wanted.CLIQUES in answer.wanted and results.maximal_cliques is None:
            results = replace(results, maximal_cliques=maximal_cliques(model))
        self._publish(question, results=results, engine=engine)

        def progress(fraction: float) -> None:
            self._publish(question, progress=fraction)

        with _large_turns if engine.rough_cells > _LARGE_TREE_CELLS else nullcontext():
            try:
                if results.stale:
                    known = None if evidence else results.prior
                    results = replace(
                        results, posterior=known or engine.posterior(evidence, progress=progress), stale=False
                    )
                    self._publish(question, results=results)
            except PgmError as error:
                clash = error.variables if isinstance(error, ImpossibleEvidence) else ()
                self._publish(question, problem=str(error), clash=clash)
            self._last_duration = time.monotonic() - self._started
            if results.prior is None:
                with suppress(PgmError):
                    prior = (
                        results.posterior
                        if not (evidence or results.stale)
                        else engine.posterior(progress=progress)
                    )
                    self._publish(question, results=replace(results, prior=prior))

    def _publish(self, question: int, **changes: Any) -> None:
        with self._changed:
            if question != self._question:
                raise _Superseded
            self._answer = replace(self._latest, **changes)
            self._changed.notify_all()
