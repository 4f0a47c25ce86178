"""What a user does with whole models: starting, opening, duplicating, deleting and sharing them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal

from msgspec import Struct

from pgm_engine import BayesianNetwork, MarkovNetwork, Network, PgmError, generators
from pgm_engine.examples import EXAMPLES, asia
from pgm_engine.model.findings import intervenes
from webapp.commands.state import Notice
from webapp.commands.viewing import ShowPage
from webapp.document import Document, laid_out
from webapp.model_data import ModelData, start_notice, started_from
from webapp.storage import shares
from webapp.storage.library import Library
from webapp.studies import study_of
from webapp.tab import Tab


class Outcome(Struct, frozen=True):
    """What the tab should do next: `open` a model, show notices, and send a command."""

    open: str = ""
    notices: tuple[Notice, ...] = ()
    command: Any = None


def _created(library: Library, model: Network) -> Outcome:
    return Outcome(library.create(laid_out(model)))


def _latest(library: Library) -> str:
    """The model last worked on, or an example in an empty workspace."""
    live = (listing.id for listing in library.listings() if listing.deleted is None)
    return next(live, "") or _created(library, asia()).open


class Enter(Struct, frozen=True, tag=True):
    """Arrive at a path of the site."""

    path: str

    def run(self, library: Library) -> Outcome:
        kind, _, name = self.path.strip("/").partition("/")
        try:
            if kind == "s":
                notice = Notice("This is your own copy. Nobody else sees what you do with it.")
                return Outcome(shares.copy_shared(library, name), (notice,))
            if kind == "m":
                library.revision(name)
                return Outcome(name)
        except PgmError as error:
            return Outcome(_latest(library), (Notice(str(error), "error"),))
        return Outcome(_latest(library))


class NewModel(Struct, frozen=True, tag=True):
    directed: bool

    def run(self, library: Library) -> Outcome:
        return _created(library, (BayesianNetwork if self.directed else MarkovNetwork)(name="Untitled"))


class OpenExample(Struct, frozen=True, tag=True):
    name: str

    def run(self, library: Library) -> Outcome:
        if self.name not in EXAMPLES:
            raise PgmError(f'There is no example "{self.name}".')
        return _created(library, EXAMPLES[self.name]())


class OpenResult(Struct, frozen=True, tag=True):
    """Open as a new model what the study of the tab's page makes of `model`."""

    model: str
    tab: Tab

    def run(self, library: Library) -> Outcome:
        if (study := study_of(self.tab)) is None:
            raise PgmError("This page has no model to open.")
        source, _ = library.read(self.model)
        made = laid_out(study.offspring(source))
        if source.findings.keys() <= made.parts.keys() and not intervenes(source.findings):
            made = replace(made, findings=source.findings)
        return Outcome(library.create(made), (Notice("This is a new model. The other is under My models."),))


class Generate(Struct, frozen=True, tag=True):
    """`columns` counts for a grid only, whose `size` is its rows."""

    shape: Literal["chain", "grid", "naive-bayes", "hidden-markov"]
    size: str
    columns: str = ""

    def run(self, library: Library) -> Outcome:
        makers: dict[str, Callable[[int], Network]] = {
            "chain": generators.chain,
            "grid": lambda rows: generators.grid(
                rows, _whole(self.columns) if self.columns.strip() else rows
            ),
            "naive-bayes": generators.naive_bayes,
            "hidden-markov": generators.hidden_markov,
        }
        return _created(library, makers[self.shape](_whole(self.size)))


def _whole(text: str) -> int:
    if not (text.strip().isdecimal() and len(text) < 12):
        raise PgmError(f'A size is a whole number from 1 to {generators.MAX_GENERATED:,}, not "{text[:20]}".')
    return int(text)


class Manage(Struct, frozen=True, tag=True):
    """Do something with `model`, while the tab shows `current`."""

    verb: Literal["open", "duplicate", "delete", "restore", "purge", "share", "revoke"]
    model: str
    current: str = ""

    def run(self, library: Library) -> Outcome:
        match self.verb:
            case "open":
                library.revision(self.model)
                return Outcome(self.model)
            case "duplicate":
                document, _ = library.read(self.model)
                copy = replace(document.model, name=f"{document.model.name} (copy)")
                return Outcome(library.create(replace(document, model=copy)))
            case "delete" | "restore":
                library.set_deleted(self.model, self.verb == "delete")
            case "purge":
                library.purge(self.model)
            case "share":
                shares.share(library, self.model)
            case "revoke":
                shares.revoke(library, self.model)
        if self.verb == "delete" and self.model == self.current:
            return Outcome(_latest(library), (Notice("Deleted. You can restore it under My models."),))
        return Outcome()


class StartFromData(Struct, frozen=True, tag=True):
    """A new model with the data of `model`, and a variable for each column."""

    model: str

    def run(self, library: Library) -> Outcome:
        data = ModelData(library.read(self.model)[0].data.file)
        start = started_from(data.dataset, directed=True)
        created = library.create(Document(start.model, data=data.pinned(start.model)))
        return Outcome(created, (Notice(start_notice(start)),), ShowPage("columns"))


Action = Enter | StartFromData | NewModel | OpenExample | OpenResult | Generate | Manage
