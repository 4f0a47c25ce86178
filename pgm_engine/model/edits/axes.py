"""Carrying a table, its draft and its definition through a change of its axes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pgm_engine.model.definitions import Definition, Deterministic, Gate, NoisyMax
from pgm_engine.model.factor import Factor
from pgm_engine.model.tables import Table, check_shape, normalised, unbalanced_rows, uniform
from pgm_engine.model.variable import Variable

Picks = Sequence[int | None]
"""For each state after an edit, the index it had before, or None if it is new."""

_OFF_WORDS = frozenset({"no", "n", "false", "f", "0", "off", "absent", "none", "normal", "ok"})


def off_state(variable: Variable) -> int:
    """The state that most likely means "absent": one named so, or else the last."""
    named = (index for index, state in enumerate(variable.states) if state.casefold() in _OFF_WORDS)
    return next(named, len(variable.states) - 1)


def on_state(variable: Variable) -> int:
    return int(off_state(variable) == 0 and len(variable.states) > 1)


def one_hot(table: Table) -> Table:
    """Each row's most probable state, made certain."""
    return np.asarray(np.arange(table.shape[-1]) == table.argmax(axis=-1)[..., np.newaxis], dtype=np.float64)


def settled(factor: Factor, scope: Sequence[str], typed: Table, fallback: Table) -> Factor:
    """A conditional table as typed. Rows that do not sum to 1 stay a draft, and count as in `fallback`."""
    unbalanced = unbalanced_rows(typed)
    values = np.where(unbalanced[..., np.newaxis], fallback, typed)
    draft = typed if unbalanced.any() else None
    if factor.definition is None or not np.array_equal(values, one_hot(values)):
        return Factor(scope, values, None, factor.placeholder, draft, factor.key)
    definition = None if isinstance(factor.definition, NoisyMax) else Deterministic()
    return Factor(scope, values, definition, factor.placeholder, draft, factor.key)


def defined(factor: Factor, scope: Sequence[str], shape: tuple[int, ...], rule: Gate | NoisyMax) -> Factor:
    return Factor(scope, rule.table(shape), rule, key=factor.key)


def with_parent(factor: Factor, parent: Variable) -> Factor:
    """Each row is copied for every state of the new parent, which so changes nothing (but in a gate)."""
    *parents, child = factor.scope
    scope = (*parents, parent.name, child)
    shape = (*factor.values.shape[:-1], len(parent.states), factor.values.shape[-1])
    check_shape(shape, f'The table of "{child}"')
    match factor.definition:
        case Gate(operator, (*inputs, output)):
            return defined(factor, scope, shape, Gate(operator, (*inputs, on_state(parent), output)))
        case NoisyMax() as rule:
            effects = [*rule.effects, _no_effect(rule, len(parent.states))]
            off_states = (*rule.off_states, off_state(parent))
            return defined(factor, scope, shape, replace(rule, effects=tuple(effects), off_states=off_states))
    typed, values = (np.broadcast_to(t[..., np.newaxis, :], shape) for t in (factor.typed, factor.values))
    return settled(factor, scope, typed, values)


def _no_effect(rule: NoisyMax, rows: int) -> Table:
    effect = np.zeros((rows, len(rule.levels)))
    effect[:, rule.levels[0]] = 1
    return effect


def averaged(table: Table, axis: int) -> Table:
    """The mean along an axis, and exactly the same numbers where that axis made no difference."""
    first = table.take([0], axis)
    mean = (table / table.shape[axis]).sum(axis)
    return np.where((table == first).all(axis), first.squeeze(axis), mean)


def with_parents(factor: Factor, kept: Sequence[str]) -> Factor:
    """Keep these parents, in this order. The rows of a parent that goes are averaged."""
    axes = [factor.scope.index(name) for name in kept]
    scope, order = (*kept, factor.scope[-1]), [*axes, len(factor.scope) - 1]
    shape = tuple(factor.values.shape[axis] for axis in order)
    match factor.definition:
        case Gate(operator, true_states):
            return defined(factor, scope, shape, Gate(operator, tuple(true_states[axis] for axis in order)))
        case NoisyMax() as rule:
            effects, off_states = [rule.effects[a] for a in axes], [rule.off_states[a] for a in axes]
            return defined(factor, scope, shape, NoisyMax(effects, rule.leak, rule.levels, off_states))
    gone = [axis for axis in range(len(factor.scope)) if axis not in order]
    typed, values = (
        averaged(t.transpose(gone + order).reshape(-1, *shape), 0) for t in (factor.typed, factor.values)
    )
    if factor.definition is not None:
        typed = values = one_hot(values)
    return settled(factor, scope, typed, values)


def picked(table: Table, axis: int, picks: Picks, fresh: float) -> Table:
    shape = (*table.shape[:axis], len(picks), *table.shape[axis + 1 :])
    check_shape(shape, "That table")
    result = table.take([pick or 0 for pick in picks], axis)
    np.moveaxis(result, axis, 0)[[pick is None for pick in picks]] = fresh
    return result


def restated(factor: Factor, name: str, picks: Picks) -> Factor:
    """A conditional table after the states of one of its variables changed.

    A child's new state has probability 0, and a parent's new state gets uniform rows. The rows that lose
    a child's state keep their other numbers, as a draft.
    """
    axis = factor.scope.index(name)
    is_child = axis == len(factor.scope) - 1
    fresh = 0 if is_child else 1 / factor.values.shape[-1]
    typed, values = (picked(table, axis, picks, fresh) for table in (factor.typed, factor.values))
    if factor.placeholder:
        return replace(factor, values=uniform(values.shape), draft=None)
    if rule := _restated_rule(factor.definition, axis, is_child, picks):
        return defined(factor, factor.scope, values.shape, rule)
    if isinstance(factor.definition, Deterministic | Gate):
        return settled(factor, factor.scope, np.where(typed == 1, typed, 0), one_hot(values))
    kept = np.where(unbalanced_rows(values)[..., np.newaxis], normalised(values), values)
    return settled(factor, factor.scope, typed, kept)


def _restated_rule(
    rule: Definition | None, axis: int, is_child: bool, picks: Picks
) -> Gate | NoisyMax | None:
    """The same rule over the new states, unless it needs a state that is gone."""
    if isinstance(rule, Gate) and rule.true_states[axis] in picks and (not is_child or len(picks) == 2):
        true_states = list(rule.true_states)
        true_states[axis] = picks.index(true_states[axis])
        return Gate(rule.operator, tuple(true_states))
    if isinstance(rule, NoisyMax) and is_child:
        return _with_levels(rule, picks)
    if isinstance(rule, NoisyMax) and rule.off_states[axis] in picks:
        effects, off_states = list(rule.effects), list(rule.off_states)
        effects[axis] = effects[axis][[off_states[axis] if pick is None else pick for pick in picks]]
        off_states[axis] = picks.index(off_states[axis])
        return NoisyMax(effects, rule.leak, rule.levels, off_states)
    return None


def _with_levels(rule: NoisyMax, picks: Picks) -> NoisyMax:
    """A new state is the strongest level. A level that goes joins the nearest weaker one, if there is one."""
    kept = [picks.index(level) for level in rule.levels if level in picks]
    levels = [*kept, *(index for index, pick in enumerate(picks) if pick is None)]
    moves = np.zeros((len(rule.levels), len(picks)))
    target = levels[0]
    for level in rule.levels:
        target = picks.index(level) if level in picks else target
        moves[level, target] = 1
    return NoisyMax([effect @ moves for effect in rule.effects], rule.leak @ moves, levels, rule.off_states)
