"""The tables of the two transformers."""

from experiments.mathematics.scores import OPERAND_LENGTHS
from experiments.report.markdown import table
from experiments.report.pairing import Difference
from experiments.report.results import Results, Runs, training, with_count
from hms_dgl.errors import DataError
from preprocess.mathematics.modules import EXTRAPOLATIONS
from preprocess.mathematics.selection import NAME

_MODELS = {"tp-transformer": "TP-Transformer", "transformer": "transformer"}


def by_module(results: Results) -> str:
    """A model that has no result has no columns."""
    found = {title: runs for model, title in _MODELS.items() if (runs := results.runs(NAME, f"{model}-fast"))}
    if not (models := list(found.values())):
        return ""
    if len({digest for runs in models for digest in runs.values("data_digest")}) > 1:
        raise DataError(f"the results in {results.folder / NAME} are of different questions: see their data_digest")
    rows = []
    for module in models[0].values("validation", "by_module")[0]:
        row = [f"`{module}`"]
        for split, name in (("test", module), ("extrapolation", EXTRAPOLATIONS.get(module, ""))):
            row += [runs.percent(split, "by_module", name) for runs in models]
        rows.append(row)
    splits = ("test", "extrapolation")
    rows.append(["all", *(runs.percent(split) for split in splits for runs in models)])
    if len(models) > 1:
        rows.append(["the first less the second", *(cell for split in splits for cell in (_gap(models, split), ""))])
    above = (runs.mean(split, "modules_above_95") for split in splits for runs in models)
    rows.append(["modules above 95%", *("" if count is None else f"{count:g}" for count in above)])
    heading = [f"{title}, {split}" for split in ("interpolation", "extrapolation") for title in found]
    return table(["module", *heading], rows)


def _gap(both: list[Runs], split: str) -> str:
    """Of each model's first seed."""
    ours, theirs = (
        {
            f"{module} {place}": float(verdict)
            for modules in runs.values(split, "verdicts")[:1]
            for module, verdicts in modules.items()
            for place, verdict in enumerate(verdicts)
        }
        for runs in both
    )
    return str(Difference.of(ours, theirs)) if ours else ""


def by_operand_length(results: Results) -> str:
    rows = []
    for modules in results.runs(NAME, "tp-transformer-fast").values("test", "by_operand_length")[:1]:
        for module, groups in modules.items():
            rows.append([f"`{module}`", *map(with_count, groups.values())])
    return table(["digits of the longest number", *OPERAND_LENGTHS], rows)


def costs(results: Results) -> str:
    rows = []
    for model, title in _MODELS.items():
        for run in results.runs(NAME, f"{model}-fast").each[:1]:
            if "hardware" in run:
                settings, test = run["settings"], run["test"]
                seen = settings["epochs"] * settings["epoch_steps"] * settings["batch_size"]
                misses = f"{test['near_misses']['count']:,} of {round(test['count'] * (1 - test['accuracy'])):,}"
                rows.append([title, f"{run['weights'] / 1e6:.1f}M", f"{seen:,}", training(run), misses])
    return table(["model", "weights", "questions seen", "training", "wrong by one character"], rows)
