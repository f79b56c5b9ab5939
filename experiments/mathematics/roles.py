"""python -m experiments.mathematics.roles RUN"""

from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure
from sklearn.cluster import KMeans

from experiments.mathematics.analysis import Analysis, command_for
from hms_dgl.errors import SettingError, run_command
from preprocess.options import positive

_FITTED, _SHOWN = 128, 8  # questions
_COLOURS = colormaps["tab20"]


def clusters_of(analysis: Analysis, questions: Sequence[str], count: int) -> list[np.ndarray]:
    """The k-means cluster of each character's role vector, question by question."""
    roles = [own.numpy() for question in questions if (own := analysis.view(question).roles) is not None]
    if not roles:
        raise SettingError(f"{analysis.folder} holds the baseline, which has no roles: train tp-transformer")
    if count > (most := min(_COLOURS.N, sum(map(len, roles)))):
        raise SettingError(f"--clusters {count}: choose up to {most}")
    labels = KMeans(count, n_init=4, random_state=0).fit_predict(np.concatenate(roles))
    return np.split(labels, np.cumsum([len(own) for own in roles])[:-1])


def draw(questions: Sequence[str], clusters: Sequence[np.ndarray]) -> Figure:
    """Each character on its cluster's colour, above the cluster's number."""
    longest = max(map(len, questions))
    figure = Figure(figsize=(max(6, 0.2 * longest), 0.5 * len(questions) + 0.5), layout="constrained")
    axes = figure.subplots()
    for line, (question, labels) in enumerate(zip(questions, clusters, strict=True)):
        axes.bar(range(len(question)), 0.8, width=1, bottom=line - 0.4, color=_COLOURS(labels), alpha=0.7)
        for place, (character, label) in enumerate(zip(question, labels, strict=True)):
            axes.text(place, line, character, ha="center", family="monospace", size=12, parse_math=False)
            axes.text(place, line + 0.32, str(label + 1), ha="center", size=6)
    axes.set(xlim=(-0.5, longest - 0.5), ylim=(len(questions) - 0.5, -0.5))
    axes.set_axis_off()
    return figure


def main(words: list[str] | None = None) -> None:
    command = command_for("roles", "Colour each character by the k-means cluster of one head's role vector.")
    command.add_argument("--clusters", type=positive, default=_COLOURS.N, metavar="K")
    arguments = command.parse_intermixed_args(words)
    analysis = Analysis.from_arguments(arguments)
    questions = [*arguments.texts, *analysis.validation_questions(arguments.module)[:_FITTED]]
    clusters, shown = clusters_of(analysis, questions, arguments.clusters), len(arguments.texts) or _SHOWN
    analysis.write(draw(questions[:shown], clusters[:shown]), "Clusters of role vectors")


if __name__ == "__main__":
    run_command(main)
