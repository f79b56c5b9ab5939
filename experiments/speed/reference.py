"""HMS one problem and one node at a time, straight from the paper's equations, with no dropout.

It shares nothing with the batched model but its weights. The tests hold the model to it, and the benchmark times it.
"""

from collections.abc import Iterator

import torch
from torch import Tensor, cat, relu, sigmoid, stack, tanh

from hms_dgl.expressions.operators import OPERATORS
from hms_dgl.expressions.roles import roles_of
from hms_dgl.expressions.templates import Template, places_of
from hms_dgl.models.encoder import CLAUSE_POSITIONS
from hms_dgl.models.hms import Hms
from hms_dgl.parsers.trees import ROOT
from hms_dgl.problems.corpus import Corpus
from hms_dgl.problems.vocabulary import ABSENT


class Reference:
    def __init__(self, model: Hms, problem: Corpus, features: Tensor) -> None:
        """Encode a corpus of one problem, whose words have these rows of the vocabulary."""
        self.settings, self.generated, self.example = model.settings, model.generated, problem.examples[0]
        self.weights = dict(model.named_parameters())
        self.heads = problem.graphs.words["head"].tolist()
        runs = problem.graphs.clause_words
        self.spans = [range(start, start + count) for start, count in zip(runs.starts, runs.counts, strict=True)]
        self.words, self.root_goal = self.word_level(features)
        self.quantities = [self.words[quantity.word] for quantity in self.example.quantities]
        if self.settings.hierarchy:
            self.clauses = self.problem_level([self.clause_level(span) for span in self.spans])
            self.root_goal = self.clauses[-1]

    def linear(self, name: str, x: Tensor) -> Tensor:
        return x @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def activation(self, x: Tensor) -> Tensor:
        return x.where(x > 0, self.settings.leak * x)

    def scores(self, name: str, query: Tensor, sources: list[Tensor]) -> Tensor:
        """w . ReLU(W [query, source] + b)"""
        matrix = cat([self.weights[f"{name}.query.weight"], self.weights[f"{name}.key.weight"]], dim=1)
        pairs = stack([cat([query, source]) for source in sources])
        return self.activation(pairs @ matrix.T + self.weights[f"{name}.query.bias"]) @ self.weights[f"{name}.vector"]

    def attention(self, name: str, query: Tensor, sources: list[Tensor]) -> Tensor:
        return self.scores(name, query, sources).softmax(0) @ stack(sources)

    def merge(self, name: str, node: Tensor, sources: list[Tensor]) -> Tensor:
        """Eq. 3-6, and Eq. 8-11."""
        return self.activation(
            self.linear(f"{name}.output", cat([node, self.attention(f"{name}.score", node, sources)]))
        )

    def gru(self, layer: int, direction: int, inputs: list[Tensor]) -> list[Tensor]:
        parts = ("input_weight", "state_weight", "bias")
        fed, recurrent, bias = (self.weights[f"encoder.word_level.layers.{layer}.{part}"][direction] for part in parts)
        b_in, b_r, b_z, b_hn = bias.chunk(4)
        states = [torch.zeros_like(b_in)]
        for x in inputs:
            (x_n, x_r, x_z), (h_r, h_z, h_n) = (fed @ x).chunk(3), (recurrent @ states[-1]).chunk(3)
            r, z = sigmoid(x_r + h_r + b_r), sigmoid(x_z + h_z + b_z)
            states.append((1 - z) * tanh(x_n + b_in + r * (h_n + b_hn)) + z * states[-1])
        return states[1:]

    def word_level(self, features: Tensor) -> tuple[list[Tensor], Tensor]:
        """Eq. 1-2."""
        rows = self.weights["encoder.word_level.embedding.weight"][features]
        words = list((rows * (features != ABSENT)[..., None]).sum(1))
        spans = self.spans if self.settings.by_clause else [range(len(words))]
        turned = [word for span in spans for word in reversed(span)]
        fed, stacked = words, self.settings.stacked
        for layer in range(self.settings.layers):
            forwards, backwards = self.gru(layer, 0, fed), self.gru(layer, 1, [fed[word] for word in turned])
            backwards = [backwards[step] for step in turned]
            both = list(zip(forwards, backwards, words, strict=True))
            words = [f + b + (x if layer and not stacked else 0) for f, b, x in both]
            fed = [cat([f, b]) for f, b, _ in both] if stacked else words
        return words, forwards[-1] + backwards[turned[-1]]

    def enriched(self, word: int) -> Tensor:
        children = [self.enriched(child) for child, head in enumerate(self.heads) if head == word]
        return self.merge("encoder.clause_level.merge", self.words[word], children) if children else self.words[word]

    def clause_level(self, span: range) -> Tensor:
        if self.settings.dependency:
            return self.enriched(next(word for word in span if self.heads[word] == ROOT))
        words = [self.words[word] for word in span]
        return self.merge("encoder.clause_level.merge", stack(words).mean(0), words)

    def problem_level(self, clauses: list[Tensor]) -> list[Tensor]:
        """Eq. 7-11."""
        position = self.weights["encoder.problem_level.position.weight"]
        placed = [clause + position[min(k, CLAUSE_POSITIONS - 1)] for k, clause in enumerate(clauses)]
        return [self.merge("encoder.problem_level.merge", clause, placed) for clause in placed]

    def context(self, goal: Tensor) -> Tensor:
        """Eq. 12-16."""
        if not self.settings.hierarchy:
            return self.attention("decoder.word_score", goal, self.words)
        details = [self.attention("decoder.word_score", goal, [self.words[t] for t in span]) for span in self.spans]
        return self.scores("decoder.clause_score", goal, self.clauses).softmax(0) @ (
            stack(self.clauses) + stack(details)
        )

    def probabilities(self, goal: Tensor, context: Tensor) -> Tensor:
        """Eq. 17-20: the generated symbols, then the quantities."""
        state, generated = cat([goal, context]), list(self.weights["decoder.generated.weight"])
        if not self.settings.pointer:
            return self.scores("decoder.generate_score", state, generated + self.quantities).softmax(0)
        p_gen = sigmoid(self.linear("decoder.gate", state))
        generate = self.scores("decoder.generate_score", state, generated).softmax(0)
        copy = self.scores("decoder.copy_score", state, self.quantities).softmax(0) if self.quantities else state[:0]
        return cat([p_gen * generate, (1 - p_gen) * copy])

    def gate(self, name: str, *parts: Tensor) -> Tensor:
        g, h = self.linear(f"decoder.decomposition.{name}.both", cat(parts)).chunk(2)
        return sigmoid(g) * tanh(h)

    def decode(self, goal: Tensor, symbols: Iterator[str]) -> tuple[Tensor, Tensor]:
        """The loss of the subtree that comes next, and its embedding."""
        symbol, context = next(symbols), self.context(goal)
        probabilities = self.probabilities(goal, context)
        if places := places_of(symbol):
            return -probabilities[len(self.generated) :][places].sum().log(), self.quantities[places[0]]
        column = self.generated.index(symbol)
        loss, embedding = -probabilities[column].log(), self.weights["decoder.generated.weight"][column]
        if symbol not in OPERATORS:
            return loss, embedding
        for_left, for_right = self.gate("seeds", goal, context, embedding).chunk(2)
        left_loss, left = self.decode(self.gate("left", for_left), symbols)
        right_loss, right = self.decode(self.gate("right", for_right, left), symbols)
        return loss + left_loss + right_loss, self.gate("subtree", left, right, embedding)

    def role_loss(self, template: Template) -> Tensor:
        """The extra loss of the `fast` preset, which the paper does not have."""
        loss = torch.zeros(())
        for quantity, role in zip(self.example.quantities, roles_of(template, self.example.quantities), strict=True):
            clause = [
                self.clauses[k]
                for k, span in enumerate(self.spans)
                if self.settings.hierarchy and quantity.word in span
            ]
            hidden = relu(self.linear("roles.hidden", cat([self.words[quantity.word], *clause, self.root_goal])))
            loss = loss - (self.weights["roles.roles.weight"] @ hidden).log_softmax(0)[role]
        return loss

    def loss(self, template: Template) -> Tensor:
        """Eq. 21."""
        loss, weight = self.decode(self.root_goal, iter(template))[0], self.settings.role_loss
        return loss + weight * self.role_loss(template) if weight else loss
