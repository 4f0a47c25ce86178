"""Drawing, turning and deleting edges and factors, and deleting whatever is selected."""

from dataclasses import replace
from itertools import pairwise

from pgm_engine import BayesianNetwork, CycleError, Network, PgmError
from pgm_engine.drawing.keys import compound_key
from pgm_engine.drawing.wording import factor_title
from pgm_engine.model.edits.axes import with_parents
from pgm_engine.model.edits.edges import add_factor, connect, covering, disconnect, reverse_arc
from pgm_engine.model.edits.variables import remove_variables, with_factors
from pgm_engine.words import counted, listed
from webapp.commands.state import Command, Offer, State
from webapp.tab import Selection, selected

_MOST_AT_ONCE = 200


def _connected(state: State, pairs: list[tuple[str, str]]) -> State:
    if len(pairs) > _MOST_AT_ONCE:
        raise PgmError(f"That is {len(pairs):,} edges; at most {_MOST_AT_ONCE} can be drawn at once.")
    model = state.model
    try:
        for source, target in pairs:
            model = connect(model, source, target)
    except CycleError as error:
        return _showing_cycle(state, error.cycle, error)
    return state.edited(f"Connect {listed([' and '.join(pair) for pair in pairs], 2)}", model)


def _showing_cycle(state: State, cycle: tuple[str, ...], error: CycleError) -> State:
    """`cycle` starts with the two ends of the refused arc."""
    keys = tuple(state.model.variable(name).key for name in cycle)
    return state.showing(refused_cycle=keys).telling(str(error), "error")


class Connect(Command, frozen=True):
    source: str
    target: str

    def apply(self, state: State) -> State:
        return _connected(
            state, [(state.document.variable(self.source).name, state.document.variable(self.target).name)]
        )


class ConnectNamed(Command, frozen=True):
    """Make the variables named in `value`, between commas, parents or neighbours of the selected one."""

    value: str

    def apply(self, state: State) -> State:
        target, text = state.only_variable.name, self.value.strip()
        names = [text] if text in state.model.indices else filter(None, map(str.strip, text.split(",")))
        return _connected(state, [(state.model.variable(name).name, target) for name in names])


class ConnectSelected(Command, frozen=True):
    """A chain through the selected variables, in the order they were picked."""

    def apply(self, state: State) -> State:
        names = [variable.name for variable in state.selection.variables]
        if len(names) < 2:
            raise PgmError("Select the nodes to connect first, each parent before its child.")
        return _connected(state, list(pairwise(names)))


class Reverse(Command, frozen=True):
    """Reverse the arc with this key, or the selected one."""

    key: str = ""

    def apply(self, state: State) -> State:
        before = state.directed_model
        arcs = (selected(state.document, [self.key]) if self.key else state.selection).edges
        if len(arcs) != 1:
            raise PgmError("Select the one arc to reverse first.")
        parent, child = arcs[0]
        try:
            model = reverse_arc(before, parent, child)
        except CycleError as error:
            start = error.cycle.index(child) if child in error.cycle else 0
            return _showing_cycle(state, error.cycle[start:] + error.cycle[:start], error)
        state = state.edited(f"Reverse {parent} → {child}", model)
        if gained := sorted(set(model.edges) - {*before.edges, (child, parent)}):
            arcs_text = listed([" → ".join(arc) for arc in gained])
            state = state.telling(f"To keep every probability the same, the reversal also added {arcs_text}.")
        return state if self.key else state.selecting([compound_key("edge", model, (child, parent))])


class MoveParent(Command, frozen=True):
    """Change a parent's place in the child's table. The meaning stays."""

    child: str
    parent: str
    step: int

    def apply(self, state: State) -> State:
        model, child = state.directed_model, state.document.variable(self.child).name
        parents, name = list(model.parents(child)), state.document.variable(self.parent).name
        if name not in parents:
            raise PgmError(f'"{name}" is no longer a parent of "{child}".')
        index = parents.index(name)
        parents.insert(max(0, index + self.step), parents.pop(index))
        table = with_parents(model.table(child), parents)
        return state.edited(f"Reorder the parents of {child}", with_factors(model, [table]))


class AddFactor(Command, frozen=True):
    """A factor of ones over the selected variables."""

    def apply(self, state: State) -> State:
        if not state.selection.names:
            raise PgmError("Select the nodes that the factor should cover first.")
        model = add_factor(state.model, state.selection.names)
        added = model.factors[-1]
        return state.edited(f"Add {factor_title(model, added)}", model).selecting([added.key])


class Delete(Command, frozen=True):
    """Delete what has these keys, or the selection. Splitting a larger factor must be `confirmed`."""

    keys: tuple[str, ...] | None = None
    confirmed: bool = False

    def apply(self, state: State) -> State:
        doomed = state.selection if self.keys is None else selected(state.document, self.keys)
        model, names = state.model, {variable.name for variable in doomed.variables}
        keys, edges = set(doomed.keys), [edge for edge in doomed.edges if names.isdisjoint(edge)]
        if isinstance(model, BayesianNetwork):
            if doomed.factors and not names:
                raise PgmError("Each node of a Bayesian network has one table. Delete the node or an arc.")
        elif (warning := _splitting(model, edges)) and not self.confirmed:
            return state.telling(
                warning, offer=Offer("Delete and split", Delete(doomed.keys, confirmed=True))
            )
        else:
            model = replace(model, factors=[f for f in model.factors if f.key not in keys])
        for source, target in edges:
            model = disconnect(model, source, target)
        notes = [note for note in model.notes if note.key not in keys]
        return state.edited(
            f"Delete {_described(doomed)}", remove_variables(replace(model, notes=notes), names)
        )


def _splitting(model: Network, edges: list[tuple[str, str]]) -> str:
    """What deleting these edges would do to the first larger factor that covers one."""
    larger = [(a, b, factor) for a, b in edges for factor in covering(model, [a, b]) if len(factor.scope) > 2]
    if not larger:
        return ""
    a, b, factor = larger[0]
    halves = [f"φ({', '.join(name for name in factor.scope if name != gone)})" for gone in (b, a)]
    others = f" So will {counted(len(larger) - 1, 'more factor')}." if len(larger) > 1 else ""
    return (
        f"{factor_title(model, factor)} covers the edge {a} – {b}. Without the edge it will be split into "
        f"{halves[0]} and {halves[1]} by averaging, which loses how {a} and {b} act together.{others}"
    )


def _described(doomed: Selection) -> str:
    if doomed.variables:
        return listed([variable.name for variable in doomed.variables], 3)
    kinds = {"edge": doomed.edges, "factor": doomed.factors, "note": doomed.notes}
    return " and ".join(counted(len(parts), noun) for noun, parts in kinds.items() if parts)
