"""The joint posterior of the selected variables."""

import math

from pgm_engine import PgmError, joint_posterior
from pgm_engine.analysis.joint import Joint
from pgm_engine.words import counted
from webapp.solver import Answer
from webapp.studies.analysis import Analysis, chosen_names, engine_of
from webapp.studies.study import Progress
from webapp.tab import Tab

MAX_CELLS = 1_000_000


class JointQuery(Analysis[Joint], frozen=True):
    def compute(self, answer: Answer, tab: Tab, progress: Progress) -> Joint | None:
        names = chosen_names(answer, tab)
        if len(names) < 2:
            return None
        if (cells := math.prod(answer.document.model.shape(names))) > MAX_CELLS:
            raise PgmError(
                f"Their table would have {counted(cells, 'cell')}; the limit is {MAX_CELLS:,}. Select fewer."
            )
        return joint_posterior(engine_of(answer), names, answer.document.evidence, progress)
