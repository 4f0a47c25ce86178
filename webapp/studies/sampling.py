"""Cases drawn from the model, under its evidence."""

from pgm_engine import Dataset, sample
from webapp.solver import Answer
from webapp.studies.study import Progress, Study
from webapp.tab import Tab
from webapp.typed_numbers import whole_number


class Sampling(Study[Dataset], frozen=True):
    rows: str = "1000"
    seed: str = "0"

    def compute(self, answer: Answer, tab: Tab, progress: Progress) -> Dataset:
        rows, seed = whole_number(self.rows, "The number of rows"), whole_number(self.seed, "A seed")
        return sample(answer.document.model, rows, answer.document.evidence, seed=seed, progress=progress)

    def file(self, answer: Answer, tab: Tab, result: Dataset, ending: str) -> bytes:
        return result.encoded()
