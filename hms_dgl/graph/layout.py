"""What an encoder gets of a batch's structure."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from hms_dgl.graph.backend import dgl
from hms_dgl.graph.heterograph import to_heterograph, with_values
from hms_dgl.problems.corpus import Corpus
from hms_dgl.problems.levels import Levels


@dataclass(frozen=True)
class Layout(Levels):
    """The levels, as tensors, and the batch's heterograph. Both number the words and the clauses alike."""

    problems: Corpus = field(metadata={"host": True})

    @cached_property
    def graph(self) -> dgl.DGLGraph:
        """Built when it is first read. It is on the run's device if the installed DGL can put it there."""
        graph = with_values(to_heterograph(self.problems.graphs), self.problems)
        if self.questions.is_cuda:
            with suppress(dgl.DGLError):  # PyPI's build has no CUDA
                return graph.to(self.questions.device)
        return graph
