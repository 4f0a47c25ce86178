"""What `infer` and `inspect` print: data for programs, and text for people."""

from collections.abc import Iterable, Mapping
from typing import Any

import pgm_engine as pgm
from pgm_engine.drawing.view import Results
from pgm_engine.drawing.wording import caveats, power_of_ten
from pgm_engine.words import counted


def marginals_data(posterior: pgm.Posterior) -> dict[str, Any]:
    data = {
        "marginals": {name: dict(marginal) for name, marginal in posterior.items()},
        "log10_z": posterior.log10_z,
        "exact": posterior.exact,
    }
    return data if posterior.exact else data | {"converged": posterior.converged}


def marginals_report(model: pgm.Network, evidence: Mapping[str, str], posterior: pgm.Posterior) -> str:
    name_width = _column_width(model.names)
    state_width = _column_width(state for variable in model.variables for state in variable.states)
    lines = []
    for name, marginal in posterior.items():
        for row, (state, probability) in enumerate(marginal.items()):
            mark = "  observed" if evidence.get(name) == state else ""
            lines.append(
                f"{'' if row else name:{name_width}}  {state:{state_width}}  {_number(probability)}{mark}"
            )
    weight = "P(evidence)" if isinstance(model, pgm.BayesianNetwork) else "Z(evidence)" if evidence else "Z"
    log10 = round(posterior.log10_z, 6) + 0.0  # never -0.0
    total = (
        f"{weight} {'=' if posterior.exact else '~'} {power_of_ten(posterior.log10_z)}  (log10 {log10:.6f})"
    )
    return "\n".join([*lines, "", total, *caveats(model, Results(posterior=posterior)), ""])


def _column_width(texts: Iterable[str]) -> int:
    return min(40, max(map(len, texts), default=0))


def _number(probability: float) -> str:
    """
    >>> _number(0.055), _number(0), _number(3e-9)
    ('0.055000', '0.000000', '3.00e-09')
    """
    return f"{probability:.2e}" if 0 < probability < 1e-6 else f"{probability:.6f}"


def structure_data(model: pgm.Network) -> dict[str, Any]:
    cliques, tree = pgm.maximal_cliques(model), pgm.junction_tree(model)
    directed = isinstance(model, pgm.BayesianNetwork)
    return {
        "kind": "bayesian" if directed else "markov",
        "variables": {variable.name: variable.states for variable in model.variables},
        "edges": model.edges,
        "topological_order": model.topological_order if isinstance(model, pgm.BayesianNetwork) else None,
        "moral_edges": pgm.moral_edges(model),
        "maximal_cliques": cliques.cliques,
        "maximal_cliques_complete": cliques.complete,
        "blankets": {name: pgm.markov_blanket(model, name).members for name in model.names},
        "elimination_order": tree.order,
        "fill_edges": tree.fill_edges,
        "junction_tree": {"cliques": tree.cliques, "edges": tree.edges, "cells": tree.cells},
    }


def structure_report(model: pgm.Network, data: Mapping[str, Any]) -> str:
    directed, tree = isinstance(model, pgm.BayesianNetwork), pgm.junction_tree(model)
    sizes = [counted(len(model.variables), "variable"), counted(len(model.edges), "edge")]
    title = " ".join(model.name.split()) or "Model"
    parts = [f"{title}: a {'Bayesian' if directed else 'Markov'} network of {' and '.join(sizes)}"]
    parts.append(_section("Variables", [f"{v.name}: {', '.join(v.states)}" for v in model.variables]))
    parts.append(_section("Edges", map((" -> " if directed else " - ").join, model.edges)))
    if directed:
        parts.append(f"Topological order\n  {', '.join(data['topological_order'])}")
        parts.append(_section("Edges that moralization adds", map(" - ".join, pgm.marriages(model))))
    cut = "" if data["maximal_cliques_complete"] else ", cut short"
    cliques = zip(tree.cliques, tree.sizes, strict=True)
    separators = zip(tree.edges, tree.separators, strict=True)
    parts += [
        _section(
            "Markov blankets", [f"{name}: {_set(members)}" for name, members in data["blankets"].items()]
        ),
        _section(
            f"Maximal cliques{' of the moral graph' * directed}{cut}", map(_set, data["maximal_cliques"])
        ),
        f"Elimination order\n  {', '.join(tree.order)}",
        _section("Fill-in edges", map(" - ".join, tree.fill_edges)),
        _section(
            f"Cliques of the junction tree, {counted(tree.cells, 'cell')} in all",
            [f"{i}: {_set(clique)}, {counted(size, 'cell')}" for i, (clique, size) in enumerate(cliques)],
        ),
        _section("Separators", [f"{i} - {j}: {_set(separator)}" for (i, j), separator in separators]),
    ]
    return "\n\n".join(parts)


def _set(names: Iterable[str]) -> str:
    return f"{{{', '.join(names)}}}"


def _section(title: str, items: Iterable[str]) -> str:
    lines = list(items)
    return "\n  ".join([f"{title} ({len(lines):,})", *lines])
