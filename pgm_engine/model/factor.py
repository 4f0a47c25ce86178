"""A table of non-negative weights over some variables."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from pgm_engine.errors import PgmError
from pgm_engine.model.definitions import Definition, Deterministic
from pgm_engine.model.tables import ROW_TOLERANCE, Table, frozen_table, unbalanced_rows
from pgm_engine.model.variable import first_repeat, new_key


@dataclass(frozen=True, eq=False, init=False)
class Factor:
    """`values` has one axis for each name in `scope`. A conditional table lists the parents, then the child.

    `definition` says how a conditional table was defined, and agrees with `values`.
    `placeholder` marks a table that nobody has filled in yet.
    `draft` is a conditional table as typed, while some of its rows do not sum to 1. Inference never reads it.
    `key` stays the same through edits; it is no part of the factor's value.
    """

    scope: tuple[str, ...]
    values: Table
    definition: Definition | None
    placeholder: bool
    draft: Table | None
    key: str = field(repr=False)

    def __init__(
        self,
        scope: Sequence[str],
        values: ArrayLike,
        definition: Definition | None = None,
        placeholder: bool = False,
        draft: ArrayLike | None = None,
        key: str = "",
    ) -> None:
        names = (scope,) if isinstance(scope, str) else tuple(scope)
        place = f"The table over ({', '.join(map(str, names))})"
        vars(self).update(
            scope=names,
            values=frozen_table(values, place),
            definition=definition,
            placeholder=placeholder,
            draft=None if draft is None else frozen_table(draft, place),
            key=key or new_key(),
        )
        if repeated := first_repeat(names):
            raise PgmError(f'{place} lists "{repeated}" twice.')
        if self.values.ndim != len(names):
            raise PgmError(f"{place} needs one axis a variable: {len(names)}, not {self.values.ndim}.")
        if self.draft is not None and self.draft.shape != self.values.shape:
            raise PgmError(f"{place} has a draft of another shape.")
        if definition is not None and not self._follows(definition):
            raise PgmError(f"{place} does not follow from its definition.")

    @classmethod
    def of_checked_rows(cls, scope: Sequence[str], rows: Table) -> "Factor":
        """Take over a conditional table that a reader has checked. Checking again costs a third of a load."""
        rows.flags.writeable = False
        factor = object.__new__(cls)
        fields = {"definition": None, "placeholder": False, "draft": None, "is_conditional": True}
        vars(factor).update(fields, scope=tuple(scope), values=rows, key=new_key())
        return factor

    def _follows(self, definition: Definition) -> bool:
        if not self.scope:
            return False
        if isinstance(definition, Deterministic):
            return bool((np.count_nonzero(self.values, axis=-1) == 1).all())
        return np.allclose(definition.table(self.values.shape), self.values, rtol=0, atol=ROW_TOLERANCE)

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Factor)
            and (self.scope, self.definition, self.placeholder)
            == (other.scope, other.definition, other.placeholder)
            and np.array_equal(self.values, other.values)
            and np.array_equal(self.typed, other.typed)
        )

    @property
    def typed(self) -> Table:
        """The numbers as the user last entered them."""
        return self.values if self.draft is None else self.draft

    @cached_property
    def is_conditional(self) -> bool:
        """Whether the values are a distribution over the last variable for each state of the others."""
        return bool(self.scope) and not unbalanced_rows(self.values).any()
