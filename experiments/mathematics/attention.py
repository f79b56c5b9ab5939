"""python -m experiments.mathematics.attention RUN"""

from matplotlib.figure import Figure

from experiments.mathematics.analysis import Analysis, command_for
from hms_dgl.errors import run_command


def draw(analysis: Analysis, questions: list[str]) -> Figure:
    """One map for each question, side by side."""
    sides = [max(3, 0.16 * len(question)) for question in questions]
    figure = Figure(figsize=(max(5, sum(sides) + 1.5), max(sides) + 1), layout="constrained")
    panels = figure.subplots(1, len(questions), squeeze=False, width_ratios=sides)[0]
    for axes, question in zip(panels, questions, strict=True):
        image = axes.imshow(analysis.view(question).weights.numpy(), cmap="Blues", vmin=0, vmax=1)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_ticks(range(len(question)), list(question), family="monospace", parse_math=False)
        axes.tick_params(length=0)
        axes.set(xlabel="attended character", ylabel="attending character")
    figure.colorbar(image, ax=panels, shrink=0.6, label="weight")
    return figure


def main(words: list[str] | None = None) -> None:
    arguments = command_for("attention", "Draw one head's attention over a question.").parse_intermixed_args(words)
    analysis = Analysis.from_arguments(arguments)
    questions = arguments.texts or analysis.validation_questions(arguments.module)[:1]
    analysis.write(draw(analysis, questions), "Attention")


if __name__ == "__main__":
    run_command(main)
