import math

import numpy as np
import pytest
import torch
from torch.nn.functional import layer_norm

from experiments.mathematics.task import Mathematics
from experiments.recipes.presets import resolve
from experiments.training.trainer import Trainer
from experiments.training.world import World
from hms_dgl.errors import SettingError
from hms_dgl.mathematics.alphabet import END, MAX_ANSWER, START, decode
from hms_dgl.mathematics.inspection import dead_shares, look
from hms_dgl.mathematics.layers import Closing
from hms_dgl.mathematics.questions import Questions, Texts
from hms_dgl.mathematics.transformer import Lines, Transformer
from tests.support import CPU, QUESTIONS, question_batch, tiny_transformer

both = pytest.mark.parametrize("roles", [True, False], ids=["tp-transformer", "transformer"])


@pytest.mark.parametrize(
    ("name", "preset", "count", "within"),
    [
        ("tp-transformer", "paper", 49_178_624, 0),
        ("transformer", "paper", 44.2e6, 0.05e6),
        ("tp-transformer", "paper-b", 43.2e6, 0.05e6),
        ("tp-transformer", "paper-c", 30.3e6, 0.05e6),
    ],
)
def test_the_published_sizes(name, preset, count, within):
    with torch.device("meta"):
        assert abs(Transformer(resolve(name, preset, {})[0]).weight_count() - count) <= within


def test_heads_must_divide_the_width():
    with pytest.raises(SettingError, match=r"heads=.*divide hidden=100"):
        resolve("transformer", "fast", {"hidden": 100})


def affine(layer, row):
    return layer.weight @ row + layer.bias


def norm(layer, rows):
    return [layer_norm(row, row.shape, layer.weight, layer.bias) for row in rows]


def attention(layer, row, attended):
    """For one character, a head at a time."""
    heads, width = [], len(row) // layer.heads
    for head in (slice(start, start + width) for start in range(0, len(row), width)):
        query = affine(layer.query, row)[head]
        scores = torch.stack([query @ affine(layer.key, other)[head] for other in attended]) / math.sqrt(width)
        retrieved = scores.softmax(0) @ torch.stack([affine(layer.value, other)[head] for other in attended])
        heads.append(retrieved * affine(layer.role, row)[head] if layer.role else retrieved)
    return affine(layer.output, torch.cat(heads))


def closing(layer, rows):
    fed = (affine(layer.contract, affine(layer.expand, row).relu()) for row in norm(layer.before, rows))
    return norm(layer.after, [row + added for row, added in zip(rows, fed, strict=True)])


def embedded(layer, codes):
    rows, width = [], layer.characters.embedding_dim
    for position, code in enumerate(codes):
        waves = [wave(position / 10000 ** (at / width)) for at in range(0, width, 2) for wave in (math.sin, math.cos)]
        row = math.sqrt(width) * layer.characters.weight[code] + torch.tensor(waves)
        rows.append(row * (affine(layer.role, row) + 1) if layer.role else row)
    return rows


def loss_by_hand(model, question, answer):
    question, answer = (Texts.of([text]).codes.tolist() for text in (question, answer))
    memory = embedded(model.embedding, [START, *question, END])
    for layer in model.encoder:
        normed = norm(layer.norm, memory)
        memory = closing(
            layer.closing, [row + attention(layer.attention, normed[at], normed) for at, row in enumerate(memory)]
        )
    rows = embedded(model.embedding, [START, *answer])
    for layer in model.decoder:
        normed = norm(layer.own_norm, rows)
        rows = [row + attention(layer.own, normed[at], normed[: at + 1]) for at, row in enumerate(rows)]
        normed = norm(layer.cross_norm, rows)
        rows = closing(layer.closing, [row + attention(layer.cross, normed[at], memory) for at, row in enumerate(rows)])
    table = model.embedding.characters.weight
    return -sum((table @ row).log_softmax(0)[code] for row, code in zip(rows, [*answer, END], strict=True))


@both
def test_the_batched_model_equals_the_equations(roles):
    model = tiny_transformer(roles).double()
    ours, by_hand = model(question_batch()), torch.stack([loss_by_hand(model, *pair) for pair in QUESTIONS])
    torch.testing.assert_close(ours, by_hand, atol=1e-5, rtol=1e-5)
    gradients = (torch.autograd.grad(losses.sum(), list(model.parameters())) for losses in (ours, by_hand))
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-4)


@both
def test_no_position_sees_a_later_one(roles):
    model, questions = tiny_transformer(roles), Lines.of(Texts.of(["What?"]), closed=True)
    one, other = (
        model.decode(model.encode(questions), Lines.of(Texts.of([text]), False))[0] for text in ("1234", "1294")
    )
    assert (one != other).any(1).tolist() == [False, False, False, True, True]


@pytest.fixture(scope="module", params=["tp-transformer", "transformer"])
def trained(request, tmp_path_factory):
    sizes = {"hidden": 32, "feed_forward": 32, "heads": 2, "layers": 2, "epochs": 1, "epoch_steps": 80}
    model_settings, settings = resolve(request.param, "fast", sizes | {"warmup_steps": 5, "learning_rate": 0.01})
    torch.manual_seed(0)
    model, questions = Transformer(model_settings), Questions.of("few", QUESTIONS)
    trainer = Trainer(model, Mathematics(model, questions, questions), settings, 0, CPU, World())
    trainer.fit(tmp_path_factory.mktemp("run") / "resume")
    return model.eval()


def test_it_learns_a_few_questions(trained):
    answers = trained.answer(question_batch().questions)
    assert [answer.text for answer in answers] == [answer for _, answer in QUESTIONS]
    np.testing.assert_allclose([one.probability for one in answers], (-trained(question_batch())).exp().detach(), 1e-4)


def test_cached_and_uncached_decoding_agree(trained):
    texts = [question for question, _ in QUESTIONS] + ["Is 1 > 2?", "x"]
    for model in (trained, tiny_transformer(True)):
        for text, cached in zip(texts, model.answer(Lines.of(Texts.of(texts), closed=True)), strict=True):
            memory, codes = model.encode(Lines.of(Texts.of([text]), closed=True)), [START]
            while codes[-1] != END and len(codes) <= MAX_ANSWER + 1:
                lines = Lines.of(Texts.of(["1" * (len(codes) - 1)]), closed=False)
                lines.codes[:] = torch.tensor(codes)
                codes.append(model.decode(memory, lines)[0][-1].argmax().item())
            assert cached.text == decode(codes)


def test_a_look_inside_shows_what_the_head_used():
    model, seen = tiny_transformer(True), {}
    attention = model.encoder[1].attention
    for name in ("query", "key", "role"):
        getattr(attention, name).register_forward_hook(lambda _, __, rows, name=name: seen.update({name: rows[:, 8:]}))
    model.encode(Lines.of(Texts.of(["6/3"]), closed=True))
    weights, roles = (seen["query"] @ seen["key"].T / math.sqrt(8)).softmax(1), seen["role"]
    view = look(model, "6/3", 1, 1)
    torch.testing.assert_close((view.weights, view.roles), (weights[1:-1, 1:-1], roles[1:-1]))


@pytest.mark.parametrize(("preset", "learns"), [("paper", False), ("fast", True)])
def test_only_under_fast_does_a_unit_below_zero_still_learn(preset, learns):
    closing = Closing(resolve("tp-transformer", preset, {})[0])
    closing.expand.weight.data[0], closing.expand.bias.data[0] = 0, -2
    closing(torch.randn(3, closing.expand.weight.shape[1]))[:, 0].sum().backward()
    assert bool(closing.expand.bias.grad[0]) == learns


def test_a_unit_that_never_fires_is_dead():
    model = tiny_transformer(True)
    for layer in (*model.encoder, *model.decoder):
        layer.closing.expand.bias.data[:] = 100
    model.encoder[1].closing.expand.bias.data[:6] = -100
    shares = dead_shares(model, [question_batch()] * 2)
    assert shares == {"encoder.0": 0, "encoder.1": 0.25, "decoder.0": 0, "decoder.1": 0}
