"""The HMS paper's tables and figures, from our runs."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from experiments.report.markdown import table
from experiments.report.pairing import Difference, holm, written
from experiments.report.published import TABLE_1, TABLE_2
from experiments.report.results import DATASETS, Results
from experiments.scoring.plots import save
from experiments.scoring.scores import GROUPINGS

_NAMES = [DATASETS[dataset] for dataset in TABLE_1]
_RIVALS = ("hms", "gts")
_PARTS = {
    "gate_near_0_or_1": ("hms", "gates of Eq. 17 under 0.1 or over 0.9"),
    "gate_right": ("hms", "gates on the right side of 0.5"),
    "significance_right": ("dns", "numbers whose significance is judged rightly"),
    "significant": ("dns", "numbers that are significant"),
    "retrieval_right": ("dns-hybrid", "problems that retrieval alone gets right"),
    "retrieval_used": ("dns-hybrid", "problems above the threshold"),
    "operator_right": ("t-rnn", "operators filled rightly in the gold trees"),
}


def statistics(results: Results) -> str:
    rows = []
    for dataset, published in TABLE_1.items():
        for ours in results.runs(dataset, "hms-study").values("statistics")[:1]:
            rows.append(
                [DATASETS[dataset], *(f"{round(ours[name], 2):,g} ({one:,})" for name, one in published.items())]
            )
    return table(["ours (the paper's)", *TABLE_1["math23k"]], rows)


def accuracies(results: Results) -> str:
    rows = []
    named = [(row.title, f"{model}-study", row) for model, row in TABLE_2.items()]
    for title, name, row in [*named, ("HMS, `paper` preset", "hms-paper", TABLE_2["hms"])]:
        chinese, english = (results.runs(dataset, name) for dataset in TABLE_1)
        weights = f"{count / 1e6:.1f}M" if (count := chinese.mean("weights")) else ""
        if chinese or english:
            ours = chinese.percent("test"), english.percent("test")
            rows.append([title, weights, ours[0], row.math23k, row.protocol, ours[1], row.mawps])
    return table(["model", "weights", "Math23K", "published", "its protocol", "MAWPS", "published"], rows)


def paired(results: Results) -> str:
    cells: dict[str, dict[str, list[str]]] = {}
    for dataset in TABLE_1:
        scored = {model: results.runs(dataset, f"{model}-study").by_problem() for model in TABLE_2}
        ours = scored.pop("hms")
        gaps = {model: Difference.of(ours, theirs) for model, theirs in scored.items() if ours and theirs}
        for (model, gap), p in zip(gaps.items(), holm([gap.p for gap in gaps.values()]), strict=True):
            cells.setdefault(model, {})[dataset] = [str(gap), written(p)]
    rows = (
        [TABLE_2[model].title, *(cell for dataset in TABLE_1 for cell in own.get(dataset, ["", ""]))]
        for model, own in cells.items()
    )
    return table(["HMS less", *(cell for name in _NAMES for cell in (name, "p"))], rows)


def parts(results: Results) -> str:
    rows = []
    for part, (model, meaning) in _PARTS.items():
        for preset in ("study", "paper"):
            shares = [results.runs(dataset, f"{model}-{preset}").percent("test", "parts", part) for dataset in TABLE_1]
            if any(shares):
                rows.append([TABLE_2[model].title + ", `paper` preset" * (preset == "paper"), meaning, *shares])
    return table(["model", "share of the", *_NAMES], rows)


def by_group(results: Results, key: str) -> str:
    """One of Tables 3-5, with the figures of its Figure."""
    rivals, labels = {model: results.runs("math23k", f"{model}-study") for model in _RIVALS}, GROUPINGS[key].labels
    if not all(rivals.values()):
        return ""
    rows = [["problems", *(rivals["hms"].values("test", key, label, "count")[0] for label in labels)]]
    rows += [
        [TABLE_2[model].title, *(runs.percent("test", key, label) for label in labels)]
        for model, runs in rivals.items()
    ]
    return table([GROUPINGS[key].title, *labels], rows)


def draw_groups(results: Results, folder: Path) -> list[Path]:
    """Figures 4-6: a line through the mean, and a dot for each seed."""
    rivals, paths = {model: results.runs("math23k", f"{model}-study") for model in _RIVALS}, []
    for key, grouping in GROUPINGS.items() if all(rivals.values()) else ():
        figure = Figure(figsize=(4, 3), layout="constrained")
        axes = figure.subplots()
        for marker, (model, runs) in zip("os", rivals.items(), strict=True):
            seeds = {label: own for label in grouping.labels if (own := runs.values("test", key, label, "accuracy"))}
            means = [sum(own) / len(own) for own in seeds.values()]
            (line,) = axes.plot(list(seeds), means, marker=marker, label=TABLE_2[model].title)
            axes.plot(list(seeds), list(seeds.values()), ".", color=line.get_color(), alpha=0.35)
        axes.set(xlabel=grouping.title, ylabel="accuracy on Math23K", ylim=(0, 1.02))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.legend(loc="lower left")
        save(figure, path := folder / f"{key.replace('_', '-')}.png")
        paths.append(path)
    return paths
