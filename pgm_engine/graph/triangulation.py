"""The search for an elimination order whose cliques have few cells."""

from typing import NamedTuple

from pgm_engine.graph.buckets import BucketTree, bucket_tree
from pgm_engine.graph.greedy import Elimination, Rule, eliminate
from pgm_engine.graph.scopes import Scopes


class Triangulation(NamedTuple):
    elimination: Elimination
    tree: BucketTree
    cells: float


def following(scopes: Scopes, elimination: Elimination) -> Triangulation:
    return Triangulation(elimination, *bucket_tree(scopes, elimination))


def triangulate(scopes: Scopes, thorough: bool = False) -> Triangulation:
    return min((following(scopes, eliminate(scopes, rule)) for rule in Rule), key=lambda found: found.cells)
