"""From records of cases to a model's tables, and back. Arrow and calamine load only when a file is read."""

from pgm_engine.learning.dataset import Dataset
from pgm_engine.learning.fitting import Fit, fit
from pgm_engine.learning.matching import Matching, match_data
from pgm_engine.learning.predictions import row_posteriors
from pgm_engine.learning.reading import read_data
from pgm_engine.learning.sampling import sample
from pgm_engine.learning.scores import Score, score
from pgm_engine.learning.starting import model_from_data

__all__ = [
    "Dataset",
    "Fit",
    "Matching",
    "Score",
    "fit",
    "match_data",
    "model_from_data",
    "read_data",
    "row_posteriors",
    "sample",
    "score",
]
