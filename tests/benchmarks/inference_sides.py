"""The same three jobs through our public API and through pyAgrum's."""

import numpy as np

import pgm_engine as pgm

WAYS = ["targets-1", "lazy-1", "shafer-1", "lazy-2", "shafer-2"]
"""pyAgrum's algorithm and its threads. `targets` is LazyPropagation with one target at a time."""


class Ours:
    def __init__(self, model):
        self.model = model

    def plan(self):
        self.engine = pgm.Inference(self.model)

    def marginals(self, evidence):
        posterior = self.engine.posterior(evidence)
        return [posterior.array(name) for name in self.model.names]

    def edit(self, model):
        self.engine = self.engine.updated(model)


class PyAgrum:
    def __init__(self, model, way):
        import pyagrum

        self.gum, self.model = pyagrum, model
        self.algorithm, _, threads = way.partition("-")
        pyagrum.setNumberOfThreads(int(threads))
        self.is_directed = isinstance(model, pgm.BayesianNetwork)
        self.network = pyagrum.BayesNet() if self.is_directed else pyagrum.MarkovRandomField()
        for variable in model.variables:
            self.network.add(pyagrum.LabelizedVariable(variable.name, "", list(variable.states)))
        for factor in model.factors:
            if self.is_directed:
                for parent in reversed(factor.scope[:-1]):
                    self.network.addArc(parent, factor.scope[-1])
            else:
                self.network.addFactor(list(factor.scope))
            self._fill(factor)

    def _fill(self, factor):
        scope = list(factor.scope)
        table = self.network.cpt(scope[-1]) if self.is_directed else self.network.factor(scope)
        table[:] = np.ascontiguousarray(factor.values.transpose([scope.index(n) for n in table.names[::-1]]))

    def plan(self):
        directed = self.gum.ShaferShenoyInference if self.algorithm == "shafer" else self.gum.LazyPropagation
        self.engine = (directed if self.is_directed else self.gum.ShaferShenoyMRFInference)(self.network)
        self.evidence = {}

    def marginals(self, evidence):
        for name in self.evidence.keys() - evidence.keys():
            self.engine.eraseEvidence(name)
        for name, state in evidence.items() - self.evidence.items():
            (self.engine.chgEvidence if name in self.evidence else self.engine.addEvidence)(name, state)
        self.evidence = evidence
        if self.algorithm == "targets":
            return [self._alone(name) for name in self.model.names]
        self.engine.makeInference()
        return [self.engine.posterior(name) for name in self.model.names]

    def _alone(self, name):
        self.engine.eraseAllTargets()
        self.engine.addTarget(name)
        return self.gum.Tensor(self.engine.posterior(name))

    def edit(self, model):
        """Its engines do not notice a changed table, so a new one is needed."""
        for old, new in zip(self.model.factors, model.factors, strict=True):
            if old is not new:
                self._fill(new)
        self.model = model
        self.plan()

    def cells(self):
        sizes = {node: len(variable.states) for node, variable in enumerate(self.model.variables)}
        tree = self.gum.JunctionTreeGenerator().junctionTree(self.network)
        return sum(int(np.prod([sizes[node] for node in tree.clique(c)], dtype=object)) for c in tree.nodes())
