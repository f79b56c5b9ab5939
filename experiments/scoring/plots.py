"""A run's figures."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from experiments.scoring.scores import GROUPINGS
from experiments.training.resume import Epoch, best_epoch
from hms_dgl.storage import replacing


def plot_accuracy(folder: Path, scores: dict[str, Any], title: str) -> None:
    for key, grouping in GROUPINGS.items():
        groups = {f"{label}\n({group['count']})": group for label, group in scores[key].items() if group["count"]}
        heights = [group["accuracy"] for group in groups.values()]
        whiskers = [[abs(group["interval"][end] - group["accuracy"]) for group in groups.values()] for end in (0, 1)]
        figure = Figure(figsize=(6, 4), layout="constrained")
        axes = figure.subplots()
        axes.bar(list(groups), heights, yerr=whiskers, capsize=4)
        axes.set(xlabel=f"{grouping.title} (problems)", ylabel="accuracy, with 95% interval", ylim=(0, 1))
        axes.set_title(title, parse_math=False)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        save(figure, folder / f"accuracy_{key}.png")


def plot_learning_curve(folder: Path, histories: Sequence[list[Epoch]]) -> None:
    """One line for each fold, with a dot on the epoch that was kept."""
    figure = Figure(figsize=(9, 4), layout="constrained")
    loss, validation = figure.subplots(1, 2)
    for history in histories:
        epochs, kept = range(1, len(history) + 1), [best_epoch(history) - 1]
        loss.plot(epochs, [epoch.loss for epoch in history], marker="o", markevery=kept)
        validation.plot(epochs, [epoch.validation for epoch in history], marker="o", markevery=kept)
    loss.set(xlabel="epoch", ylabel="training loss per problem")
    validation.set(xlabel="epoch", ylabel="validation accuracy")
    validation.yaxis.set_major_formatter(PercentFormatter(1))
    for axes in (loss, validation):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    save(figure, folder / "learning_curve.png")


def save(figure: Figure, path: Path) -> None:
    with replacing(path) as partial:
        figure.savefig(partial, dpi=120)
