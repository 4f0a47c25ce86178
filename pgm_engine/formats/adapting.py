"""A model as a format can hold it, with notices on what that changes or leaves out."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from pgm_engine.formats import originals
from pgm_engine.formats.naming import NameRule, mapped
from pgm_engine.formats.outcomes import named, quoted
from pgm_engine.formats.restating import Order, restated
from pgm_engine.model import BayesianNetwork, Network, Point, Variable
from pgm_engine.words import listed

Feature = Literal["labels", "descriptions", "positions", "colours", "notes", "definitions", "placeholders"]
ANNOTATIONS: tuple[Feature, ...] = ("labels", "descriptions", "positions", "placeholders")


@dataclass(frozen=True)
class Adapted:
    """`originals` has, by new name, the entries that lead back to the model as it was."""

    model: BayesianNetwork
    originals: Mapping[str, list[originals.Entry]]
    notices: tuple[str, ...]


def adapted(
    model: BayesianNetwork,
    name_rule: NameRule,
    state_rule: NameRule,
    text: Callable[[str], str] = str,
    orders: Sequence[Order] = (),
    positions: Sequence[Point] = (),
) -> Adapted:
    """`text` adapts labels and descriptions. `orders` and `positions`, if given, have one item a variable."""
    orders = orders or [list(range(len(variable.states))) for variable in model.variables]
    names = mapped(model.names, name_rule, "x")
    variables, entries = [], {}
    for index, (original, name, order) in enumerate(zip(model.variables, names, orders, strict=True)):
        states = mapped([original.states[i] for i in order], state_rule, "s")
        label = " ".join(text(original.title).split())
        position = positions[index] if positions else original.position
        written = Variable(
            name, states, label * (label != name), text(original.description), position, original.color
        )
        variables.append(written)
        entries[name] = originals.changes(original, written, order, model.factors[index])
    notices = renamings("variables", model.names, names)
    notices += renamings(
        "states",
        [variable.states[i] for variable, order in zip(model.variables, orders, strict=True) for i in order],
        [state for variable in variables for state in variable.states],
    )
    if notices:
        notices += ("The file also keeps the original names, and pgm-editor opens it with those.",)
    if lone := [variable.name for variable in model.variables if len(variable.states) == 1]:
        notices += (f"Some tools refuse a variable with only one state, such as {named(lone)}.",)
    return Adapted(restated(model, variables, orders), entries, notices)


def renamings(what: str, old: Sequence[str], new: Sequence[str]) -> tuple[str, ...]:
    pairs = dict.fromkeys(f"{quoted(a)} as {quoted(b)}" for a, b in zip(old, new, strict=True) if a != b)
    return (
        (f"The format cannot hold the names of some {what}, and has {listed(list(pairs), last=' and ')}.",)
        if pairs
        else ()
    )


def losses(model: Network, kept: Collection[Feature], tables: bool = True) -> tuple[str, ...]:
    """Notices on all that the model has beyond its names, its numbers and what is `kept`.

    A format without `tables` says so itself, and needs no word on their kinds.
    """
    present = {
        "labels": any(variable.label for variable in model.variables),
        "descriptions": model.description or any(variable.description for variable in model.variables),
        "positions": any(variable.position for variable in model.variables),
        "colours": any(variable.color for variable in model.variables),
        "notes": model.notes,
        "scenarios": model.scenarios,
    }
    notices = []
    if lost := [feature for feature, found in present.items() if found and feature not in kept]:
        notices.append(f"The format leaves out the {listed(lost, last=' and ')}.")
    return (*notices, *(_table_losses(model, kept) if tables else ()))


def _table_losses(model: Network, kept: Collection[Feature]) -> list[str]:
    notices = []
    defined = [factor.scope[-1] for factor in model.factors if factor.definition]
    if defined and "definitions" not in kept:
        notices.append(
            f"The noisy-MAX, gate or deterministic definition of {named(defined)} became a plain table."
        )
    unfilled = [", ".join(factor.scope) for factor in model.factors if factor.placeholder]
    if unfilled and "placeholders" not in kept:
        notices.append(f"The tables over {named(unfilled)} are not filled in, and are no longer marked so.")
    if drafts := [factor.scope[-1] for factor in model.factors if factor.draft is not None]:
        notices.append(
            f"Rows of {named(drafts)} do not sum to 1 as typed. The file has the numbers that inference uses."
        )
    return notices


def whole_positions(model: BayesianNetwork) -> list[Point]:
    """Whole coordinates. Unplaced nodes, which other tools pile up, go in rows below the rest."""
    top = max((variable.position[1] + 120 for variable in model.variables if variable.position), default=0)
    depths: dict[str, int] = {}
    for name in model.topological_order:
        depths[name] = max((depths[parent] + 1 for parent in model.parents(name)), default=0)
    filled: Counter[int] = Counter()
    positions: list[Point] = []
    for variable in model.variables:
        depth = depths[variable.name]
        x, y = variable.position or (160 * filled[depth], top + 120 * depth)
        filled[depth] += variable.position is None
        positions.append((round(x), round(y)))
    return positions
