"""Discrete Bayesian and Markov networks: their structure, their marginals, their files and their pictures.

The public names are listed in `__init__.pyi`. Each loads on first use, which keeps a short command short.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
