"""An elimination order together with its bucket tree."""

from typing import NamedTuple

from pgm_engine.graph.buckets import BucketTree, bucket_tree
from pgm_engine.graph.scopes import Scopes
from pgm_engine.graph.search import Effort, Elimination, eliminate


class Triangulation(NamedTuple):
    elimination: Elimination
    tree: BucketTree
    cells: float  # Of all the buckets, which is what a propagation visits.


def following(scopes: Scopes, elimination: Elimination) -> Triangulation:
    return Triangulation(elimination, *bucket_tree(scopes, elimination))


def triangulate(scopes: Scopes, effort: Effort) -> Triangulation:
    return following(scopes, eliminate(scopes, effort))
