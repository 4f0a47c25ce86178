"""Where nodes go. A point is a centre, y grows downward, and the same input always gives the same places."""

from pgm_engine.drawing.layout.arrange import arranged
from pgm_engine.drawing.layout.detours import bends
from pgm_engine.drawing.layout.layers import layered
from pgm_engine.drawing.layout.spots import Size, free_spots
from pgm_engine.drawing.layout.stress import organic
from pgm_engine.drawing.layout.trees import forest

__all__ = ["Size", "arranged", "bends", "forest", "free_spots", "layered", "organic"]
