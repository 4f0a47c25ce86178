"""The models that are open now, kept in memory within a budget."""

import threading
import time
from collections import OrderedDict
from dataclasses import dataclass, field
from functools import partial

from webapp.document import Document
from webapp.history import History, started
from webapp.jobs import Jobs
from webapp.model_data import Upload
from webapp.pages import lacks_nodes
from webapp.screens import Screens
from webapp.sight import Sight
from webapp.solver import Solver, Wanted
from webapp.storage.library import Library
from webapp.studies import study_of
from webapp.tab import Tab

MAX_OPEN_MODELS = 200
MAX_BYTES = 1_500_000_000
_PRIOR_SECONDS = 0.004  # On a small model the rest of an answer is this close behind its bars.


@dataclass
class OpenModel:
    """`lock` guards `history` and `revision`. It is never held while results are computed."""

    id: str
    history: History
    revision: int
    lock: threading.Lock = field(default_factory=threading.Lock)
    solver: Solver = field(default_factory=Solver)
    screens: Screens = field(default_factory=Screens)
    jobs: Jobs = field(default_factory=Jobs)
    upload: Upload | None = None
    nbytes: int = 0

    def sight(self, author: str, tab: Tab, patience: float = 0, is_enough_with_bars: bool = False) -> Sight:
        """Set going whatever the tab needs, and wait for it for at most `patience` seconds."""
        deadline, study = time.monotonic() + patience, study_of(tab)
        with self.lock:
            self.solver.ask(self.history.present.document, _wanted(tab))
        if is_enough_with_bars and study is None:
            patience = _PRIOR_SECONDS if self.solver.answer(patience).is_drawable else 0
        answer = self.solver.answer(patience, whole=True)
        if lacks_nodes(tab.page, answer.document.model):
            study = None
        if study is None:
            self.jobs.cancel(author)
        if study is None or not answer.is_complete:
            return Sight(answer, tab, study)
        subject = tab.page, study.subject(answer, tab)
        job = self.jobs.job(author, subject, partial(study.compute, answer, tab))
        return Sight(answer, tab, study, job.outcome(max(0, deadline - time.monotonic())))


def _wanted(tab: Tab) -> Wanted:
    view, is_listed = tab.view, tab.page == "structure"
    tree = (
        Wanted.TREE if is_listed or view.shows_fill_edges or view.kind == "junction-tree" else Wanted.NOTHING
    )
    return tree | Wanted.CLIQUES if is_listed or view.cliques == "moral" else tree


class Desk:
    """Closing a model loses only its undo history: everything else is stored."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._open: OrderedDict[str, OpenModel] = OrderedDict()

    def open(self, library: Library, model_id: str) -> OpenModel:
        """The only way to an open model. It checks each time that the model is this library's."""
        stored = library.revision(model_id)
        with self._lock:
            known = self._open.get(model_id)
            if known:
                self._open.move_to_end(model_id)
        if known is None:
            document, revision = library.read(model_id)
            with self._lock:
                return self._open.setdefault(model_id, OpenModel(model_id, started(document), revision))
        with known.lock:
            if known.revision < stored:  # another server on the same folder wrote it
                document, known.revision = library.read(model_id)
                known.history = started(document)
        return known

    def create(self, library: Library, document: Document) -> str:
        """Store a new model and keep it open, which spares reading it back."""
        model = OpenModel(library.create(document), started(document), 0)
        with self._lock:
            self._open[model.id] = model
        self.tidy(model)
        return model.id

    def tidy(self, used: OpenModel) -> None:
        """Weigh a model after its use, and close the longest unused ones while over the budget."""
        used.nbytes = used.history.nbytes + used.solver.nbytes + used.screens.nbytes
        if used.upload and used.upload.file is not used.history.present.document.data.file:
            used.nbytes += used.upload.file.nbytes
        with self._lock:
            total = sum(model.nbytes for model in self._open.values())
            while len(self._open) > MAX_OPEN_MODELS or (total > MAX_BYTES and len(self._open) > 1):
                total -= self._open.popitem(last=False)[1].nbytes
