"""An invented noisy-OR model of a pump's faults, with states no and yes."""

import pgm_engine as pgm

PRIORS = {"Overdue": 0.2, "DirtyFluid": 0.15, "LowTank": 0.1}
CAUSED = {
    "Bearing": (0.02, {"Overdue": 0.2, "DirtyFluid": 0.1}),
    "Clog": (0.01, {"Overdue": 0.1, "DirtyFluid": 0.4}),
    "Seal": (0.02, {"Overdue": 0.15}),
    "Cavitation": (0.01, {"LowTank": 0.5, "Clog": 0.3}),
    "Vibration": (0.03, {"Bearing": 0.85, "Cavitation": 0.6}),
    "Noise": (0.05, {"Bearing": 0.5, "Cavitation": 0.8}),
    "Hot": (0.02, {"Bearing": 0.7, "Clog": 0.2}),
    "LowFlow": (0.02, {"Clog": 0.8, "Seal": 0.4, "Cavitation": 0.7}),
    "Puddle": (0.01, {"Seal": 0.9}),
    "OilDebris": (0.04, {"Bearing": 0.9}),
    "FilterDP": (0.03, {"Clog": 0.95}),
    "Trip": (0.005, {"Bearing": 0.3, "Cavitation": 0.15, "Seal": 0.1}),
}


def pump():
    tables = [pgm.Factor([name], [1 - prior, prior]) for name, prior in PRIORS.items()]
    for name, (leak, weights) in CAUSED.items():
        effects = [[[1, 0], [1 - weight, weight]] for weight in weights.values()]
        rule = pgm.NoisyMax(effects, [1 - leak, leak], (0, 1), [0] * len(weights))
        tables.append(pgm.Factor([*weights, name], rule.table((2,) * (len(weights) + 1)), rule))
    return pgm.BayesianNetwork(
        [pgm.Variable(name, ["no", "yes"]) for name in PRIORS | CAUSED], tables, "Pump"
    )
