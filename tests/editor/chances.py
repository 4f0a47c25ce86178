"""Commands at random. PGM_STEPS and PGM_SEED make for a longer or another run."""

import os

from pgm_engine.drawing.keys import compound_key
from webapp.commands import (
    arranging,
    clipboard,
    connections,
    evidence,
    nodes,
    scenarios,
    states,
    tables,
    undo,
    viewing,
)

STEPS = int(os.environ.get("PGM_STEPS", "25"))
SEED = int(os.environ.get("PGM_SEED", "0"))
MOST_VARIABLES = 9


def some_commands(chance, document):
    model, pick = document.model, chance.choice
    point = chance.randrange(900), chance.randrange(900)
    add = nodes.AddNode(f"{chance.getrandbits(48):012x}", point, make_room=True)
    if len(model.variables) < 2:
        return [add]
    one, other = chance.sample(list(model.variables), 2)
    state, word = pick(one.states), pick(["a", "b", "yes", "lung", "<i>", " "])
    both = viewing.Select((one.key, other.key))
    choices = [
        [nodes.Rename(one.key, word)],
        [connections.Connect(one.key, other.key)],
        [connections.Connect(other.key, one.key)],
        [connections.Delete((one.key,))],
        [connections.MoveParent(one.key, other.key, -1)],
        [
            both,
            pick(
                [connections.AddFactor(), clipboard.Copy(), arranging.Align("x", 0), arranging.AutoLayout()]
            ),
        ],
        [states.AddState(one.key, word) if len(one.states) < 3 else states.RemoveState(one.key, state)],
        [
            pick(
                [
                    states.RenameState(one.key, state, word),
                    states.MoveState(one.key, state, 1),
                    states.RemoveState(one.key, state),
                ]
            )
        ],
        [evidence.Observe(one.key, state)],
        [tables.Define(pick(["table", "noisy-max", "deterministic", "and", "or"]), (one.key,))],
        [
            viewing.SetView(
                "kind", pick(["network", "network", "triangulated", "factor-graph", "junction-tree"])
            )
        ],
        [viewing.SetView("cliques", pick(["none", "moral", "triangulated"])), viewing.Select((one.key,))],
        [pick([undo.Undo(), undo.Redo()])],
    ]
    if len(model.variables) < MOST_VARIABLES:
        choices += [[add], [add], [both, pick([clipboard.Duplicate(), clipboard.Paste()])]]
    if model.edges:
        edge = compound_key("edge", model, pick(model.edges))
        choices += [[connections.Reverse(edge)], [connections.Delete((edge,), confirmed=True)]]
    if model.factors:
        table = tables.table_ref(document, pick(model.factors))
        choices += [[tables.SetCells(table, chance.randrange(2), 0, pick(["0", "1", "0.3\t=", "2"]))]]
        choices += [[tables.FillRows(table, pick(["normalise", "complete", "uniform"]))]]
    return pick(choices)


def some_finding(chance, document):
    variable = chance.choice(document.model.variables)
    state, weights = chance.choice(variable.states), tuple(chance.choice("013") for _ in variable.states)
    return chance.choice(
        [
            evidence.Intervene(variable.key, state),
            evidence.RuleOut(variable.key, state),
            evidence.Weigh(variable.key, chance.choice(["likelihood", "held"]), variable.states, weights),
            scenarios.SaveScenario(chance.choice("abc")),
            scenarios.ApplyScenario(chance.choice("abc")),
            evidence.Retract(),
        ]
    )
