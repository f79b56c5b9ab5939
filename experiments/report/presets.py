"""The tables of the presets, and of what each of their ingredients gains."""

from experiments.report.markdown import table, without_empty_columns
from experiments.report.pairing import Difference
from experiments.report.results import AUTHORS_PROTOCOL, DATASETS, Results, Runs, interval, training, with_count
from experiments.scoring.scores import GROUPINGS

_CLAUSES = GROUPINGS["by_clauses"].labels
# A run in results/ingredients-DATASET/ is named for what it lacks, and `all` lacks nothing.
_INGREDIENTS = {
    "adam": "Muon; Adam has a rate of 0.003",
    "layers": "a second GRU layer",
    "spelling": "`spelling`",
    "relations": "`relations`",
    "number_features": "`number_features`",
    "matches": "`matches`",
    "word_features": "all four of those word features",
    "role_loss": "`role_loss`",
    "plausibility": "`plausibility`",
    "reversal": "`reversal`",
    "reversal_relations_layers": "`reversal`, `relations` and the second GRU layer together",
}


def accuracies(results: Results) -> str:
    rows = []
    for dataset, title in DATASETS.items():
        for preset in ("fast", "best"):
            for run in results.runs(dataset, f"hms-{preset}").each[:1]:
                if not (test := run.get("test")):
                    continue
                twin_free = f"{100 * test['twin_free']['accuracy']:.1f} of {test['twin_free']['count']:,}"
                scores = [f"**{100 * test['accuracy']:.1f}**", interval(test), twin_free]
                validation = f"{100 * run['validation']['accuracy']:.1f}"
                costs = [training(run), f"{run['hardware']['peak_memory_mb'] / 1000:.1f} GB"]
                rows.append([f"{title}, {test['count']:,}", f"`{preset}`", *scores, validation, *costs])
    heading = ["problems", "preset", "test", "95% interval", "with no twin in training", "validation"]
    return table([*heading, "training", "peak memory"], rows)


def paper_against_study(results: Results) -> str:
    """Whether the study's short runs sell HMS short."""
    rows = []
    for dataset, title in DATASETS.items():
        paper = results.runs(dataset, "hms-paper")
        if ours := paper.by_problem():
            rivals = [results.runs(dataset, f"{model}-study").by_problem() for model in ("hms", "gts")]
            gaps = [str(Difference.of(ours, theirs)) if theirs else "" for theirs in rivals]
            run = paper.each[0]
            kept = ", ".join(map(str, run["best_epochs"]))
            rows.append([title, interval(run["test"]), paper.best_test(), *gaps, kept, training(run)])
    heading = ["`paper`", "95% interval", AUTHORS_PROTOCOL, "less `study`'s HMS", "less its GTS", "epochs kept"]
    return table(*without_empty_columns([*heading, "training"], rows))


def ingredients(results: Results) -> str:
    rows = [[title, *row] for dataset, title in DATASETS.items() for row in _gains(results, f"ingredients-{dataset}")]
    return table(["problems", "the run lacks", "validation", "the ingredient's gain", "training"], rows)


def _gains(results: Results, folder: str) -> list[list[str]]:
    def row(title: str, runs: Runs, gain: str) -> list[str]:
        return [title, runs.percent("validation"), gain, "; ".join(map(training, runs.each))]

    whole, rows = results.runs(folder, "all"), []
    for name, title in _INGREDIENTS.items():
        if whole and (lacking := results.runs(folder, name)):
            gain = Difference.of(whole.by_problem("validation"), lacking.by_problem("validation"))
            rows.append(row(title, lacking, str(gain)))
    return rows and [row("nothing", whole, ""), *rows]


def recipes(results: Results) -> str:
    """`hms-fast-gated` has reversal, relations and a second GRU layer. `hms-fast-lean` lacks the three."""
    rows = []
    for dataset, title in DATASETS.items():
        pair = [results.runs(dataset, f"hms-fast-{name}") for name in ("gated", "lean")]
        if all(pair):
            ours, theirs = (100 * runs.each[0]["validation"]["accuracy"] for runs in pair)
            rows.append([title, f"{ours:.1f}", f"{theirs:.1f}", f"{ours - theirs:+.1f}"])
    return table(["validation", "with the three", "without them", "their gain"], rows)


def pointer(results: Results) -> str:
    rows = []
    for dataset, title in DATASETS.items():
        pair = [results.runs(dataset, f"{model}-study") for model in ("hms-no-pointer", "hms")]
        if all(pair):
            gain = Difference.of(*(runs.by_problem("validation") for runs in pair))
            seeds = " and ".join(str(len(runs.each)) for runs in pair)
            rows.append([title, *(runs.percent("validation") for runs in pair), seeds, str(gain)])
    return table(["validation", "one softmax", "the gate", "seeds", "the softmax's gain"], rows)


def by_clauses(results: Results) -> str:
    rows = []
    for dataset, title in DATASETS.items():
        for groups in results.runs(dataset, "hms-fast").values("test", "by_clauses")[:1]:
            rows.append([title, *(with_count(groups[label]) for label in _CLAUSES)])
    return table(["clauses", *_CLAUSES], rows)
