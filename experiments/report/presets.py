"""The tables of the presets, and of what each of their ingredients gains."""

from typing import Any

from experiments.report.markdown import table
from experiments.report.pairing import Difference
from experiments.report.results import DATASETS, Results, Runs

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
# A virtual machine gives its processor no better name.
_PROCESSORS = {
    "AMD EPYC (family 25, model 1)": "Zen 3",
    "AMD EPYC (family 25, model 17)": "Zen 4",
    "AMD EPYC (family 26, model 2)": "Zen 5",
    "Intel(R) Xeon(R) Processor @ 2.00GHz (family 6, model 85)": "Skylake",
    "Intel(R) Xeon(R) Processor @ 2.60GHz (family 6, model 106)": "Ice Lake",
    "Intel(R) Xeon(R) Processor (family 6, model 167)": "Xeon with AMX",
}


def accuracies(results: Results) -> str:
    rows = []
    for dataset, title in DATASETS.items():
        for preset in ("fast", "best"):
            for run in results.runs(dataset, f"hms-{preset}").each[:1]:
                if not (test := run.get("test")):
                    continue
                twin_free = f"{100 * test['twin_free']['accuracy']:.1f} of {test['twin_free']['count']:,}"
                scores = [f"**{100 * test['accuracy']:.1f}**", _interval(test), twin_free]
                validation = f"{100 * run['validation']['accuracy']:.1f}"
                rows.append([f"{title}, {test['count']:,}", f"`{preset}`", *scores, validation, _training(run)])
    return table(
        ["problems", "preset", "test", "95% interval", "with no twin in training", "validation", "training"], rows
    )


def paper_against_study(results: Results) -> str:
    """Whether the study's short runs sell HMS short."""
    rows = []
    for dataset, title in DATASETS.items():
        paper = results.runs(dataset, "hms-paper")
        if ours := paper.by_problem():
            rivals = [results.runs(dataset, f"{model}-study").by_problem() for model in ("hms", "gts")]
            gaps = [str(Difference.of(ours, theirs)) if theirs else "" for theirs in rivals]
            run = paper.each[0]
            rows.append([title, _interval(run["test"]), *gaps, ", ".join(map(str, run["best_epochs"])), _training(run)])
    return table(["`paper`", "95% interval", "less `study`'s HMS", "less its GTS", "epochs kept", "training"], rows)


def _interval(scores: dict[str, Any]) -> str:
    return " - ".join(f"{100 * end:.1f}" for end in scores["interval"])


def _training(run: dict[str, Any]) -> str:
    hardware = run["hardware"]
    processor = _PROCESSORS.get(hardware["processor"], hardware["processor"])
    machine = f"{hardware['threads']} × {processor}" if hardware["device"] == "cpu" else hardware["device"]
    return f"{run['train_seconds'] / 60:.0f} min, {machine}, {hardware['precision']}"


def ingredients(results: Results) -> str:
    rows = [[title, *row] for dataset, title in DATASETS.items() for row in _gains(results, f"ingredients-{dataset}")]
    return table(["problems", "the run lacks", "validation", "the ingredient's gain", "training"], rows)


def _gains(results: Results, folder: str) -> list[list[str]]:
    def row(title: str, runs: Runs, gain: str) -> list[str]:
        return [title, runs.percent("validation"), gain, "; ".join(map(_training, runs.each))]

    whole, rows = results.runs(folder, "all"), []
    for name, title in _INGREDIENTS.items():
        if whole and (lacking := results.runs(folder, name)):
            gain = Difference.of(whole.by_problem("validation"), lacking.by_problem("validation"))
            rows.append(row(title, lacking, str(gain)))
    return rows and [row("nothing", whole, ""), *rows]


def recipes(results: Results) -> str:
    """The full recipe against the lean one, which is `fast`, when each trains for about as long."""
    rows = []
    for dataset, title in DATASETS.items():
        pair = [results.runs(f"recipes-{dataset}", name) for name in ("full", "lean")]
        if all(pair):
            full, lean = (runs.by_problem("validation") for runs in pair)
            scores = [runs.percent("validation") for runs in pair]
            times = [_training(runs.each[0]) for runs in pair]
            rows.append([f"{title}, {len(full):,}", *scores, str(Difference.of(full, lean)), *times])
    return table(["problems", "full", "`fast`", "the gain of full", "training, full", "training, `fast`"], rows)
