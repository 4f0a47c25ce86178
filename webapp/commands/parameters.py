"""Setting one parameter, with the rest of its row in proportion."""

from pgm_engine import BayesianNetwork
from pgm_engine.analysis.parameters import with_parameter
from pgm_engine.drawing.wording import factor_title
from webapp import typed_numbers
from webapp.commands.state import Command, State
from webapp.commands.tables import TableRef


class SetParameter(Command, frozen=True):
    table: TableRef
    row: int
    column: int
    value: str

    def apply(self, state: State) -> State:
        factor = self.table.found_in(state.document)
        number = typed_numbers.number(self.value, isinstance(state.model, BayesianNetwork))
        model = with_parameter(state.model, factor, self.row, self.column, number)
        return state.edited(f"Edit {factor_title(state.model, factor)}", model)
