"""Undo and redo: snapshots of the document, which share whatever an edit left alone."""

from dataclasses import dataclass, replace

from webapp.document import Document

MAX_STEPS = 500
MAX_BYTES = 100_000_000
_BYTES_PER_PART = 150  # a snapshot's own tuples and indices


@dataclass(frozen=True)
class Step:
    """The document as `label` left it. `author` is the tab that did it, and `nbytes` what it added."""

    document: Document
    label: str = ""
    author: str = ""
    nbytes: int = 0


@dataclass(frozen=True)
class History:
    present: Step
    past: tuple[Step, ...] = ()
    future: tuple[Step, ...] = ()

    @property
    def nbytes(self) -> int:
        return sum(step.nbytes for step in (*self.past, self.present, *self.future))

    def extended(self, document: Document, label: str, author: str) -> "History":
        """The oldest steps go when there are too many or they grow too large, but the last always stays."""
        step = Step(document, label, author, _added_bytes(document, self.present.document))
        past = [*self.past, self.present][-MAX_STEPS:]
        excess = step.nbytes + sum(earlier.nbytes for earlier in past) - MAX_BYTES
        while excess > 0 and len(past) > 1:
            excess -= past.pop(0).nbytes
        return History(step, tuple(past))

    def amended(self, document: Document, label: str) -> "History":
        """Make this change part of the last step."""
        return History(replace(self.present, document=document, label=label), self.past)

    def undone(self) -> "History":
        return History(self.past[-1], self.past[:-1], (self.present, *self.future))

    def redone(self) -> "History":
        return History(self.future[0], (*self.past, self.present), self.future[1:])


def started(document: Document) -> History:
    return History(Step(document, nbytes=_added_bytes(document, None)))


def _added_bytes(document: Document, before: Document | None) -> int:
    known = before.parts if before else {}
    tables = sum(f.values.nbytes for f in document.model.factors if known.get(f.key) is not f)
    file = document.data.file
    data = file.nbytes if file and not (before and before.data.file is file) else 0
    return tables + data + _BYTES_PER_PART * len(document.parts)
