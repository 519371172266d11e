"""Time mda_jax beside PyTorch on the same cores or GPU: python benchmarks/speed.py --json=FILE

Both sides get the same features, starting weights, batches and optimiser. They are timed warm and in turn,
without compilation or conversions, and the figures are medians. Our jobs are whole commands, timed once with an empty
cache. PyTorch's are five times its plain networks' time on one fold, with no start-up and no features.
"""

import ctypes
import json
import os
import platform
import sys
from functools import partial
from pathlib import Path

import jax
import numpy as np
import torch
import torch_models
from absl import app, flags, logging
from machine import describe_machine
from timing import in_turn, timed, whole_command
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from torch_models import images, tensor

import mda_jax
from mda_jax import compilation
from mda_jax.evaluation.metrics import auroc
from mda_jax.evaluation.protocol import FoldId, Protocol
from mda_jax.models import cnnmda, dmfvae
from mda_jax.models.baselines.nmf import NMF
from mda_jax.models.contract import Training
from mda_jax.models.episodes import UNKNOWN
from mda_jax.models.factorisation import NmfSettings
from mda_jax.nn import nmf
from mda_jax.nn.towers import MARGIN
from mda_jax.threads import usable_cores

JSON = flags.DEFINE_string("json", "", "Where to write the ratios and raw times.")
SOURCE = flags.DEFINE_string("source", "hmdd20", "The data set.")
PARTS = flags.DEFINE_list("parts", ["nmf", "dmfvae", "cnnmda"], "What to time.")
ROUNDS = flags.DEFINE_integer("rounds", 3, "Turns of each side.", lower_bound=1)
DEVICE = flags.DEFINE_enum("device", None, ["cpu", "cuda"], "By default a GPU, if PyTorch sees one.")
FOLDS = 5
AUROC_TOLERANCE = 0.003


def on_gpu():
    return torch.get_default_device().type == "cuda"


def finished(work):
    """PyTorch returns before a GPU is done."""

    def call(*arguments):
        result = work(*arguments)
        if on_gpu():
            torch.cuda.synchronize()
        return result

    return call


def warmed(function, *arguments):
    """A call that needs no compilation or transfer, and its result."""
    compiled, placed = compilation.jit(function), jax.device_put(arguments)

    def call():
        return jax.block_until_ready(compiled(*placed))

    return call, call()


def fastest(options, work, amount=lambda option: 1):
    """The option with which `work(option)` takes least time for its amount. The trials also warm it up."""
    return min(options, key=lambda own: min(timed(partial(finished(work), own)) for _ in range(5)) / amount(own))


def fastest_batch(sizes, work):
    return fastest([size * 64 for size in sizes] if on_gpu() else sizes, work, amount=int)


def time_training(ours, steps, take_step):
    return in_turn(ours, finished(lambda pieces: list(map(take_step, pieces))), steps, ROUNDS.value)


@torch.inference_mode()
def time_scoring(ours, shape, score, sizes):
    """Also returns PyTorch's scores, (miRNAs, diseases)."""
    pairs, scores = torch.cartesian_prod(*map(torch.arange, shape)), []
    batches = pairs.split(fastest_batch(sizes, lambda size: score(*pairs[:size].T)))
    theirs = finished(lambda pieces: scores.extend(score(*batches[at].T) for at in pieces))
    times = in_turn(ours, theirs, len(batches), ROUNDS.value)
    return times | {"pairs": len(pairs)}, torch.cat(scores).reshape(shape).cpu().numpy()


def time_job(model, train, score, *overrides):
    ours = whole_command(f"{model}_hmdd20", f"--config.data.source={SOURCE.value}", *overrides)
    return {"jax": ours, "torch": FOLDS * (train["torch"] + score["torch"]), "torch_scaled_from_folds": 1}


def accuracies(split, **scores):
    tested = split.positives | split.negatives
    figures = {side: auroc(split.positives[tested], np.asarray(own)[tested]) for side, own in scores.items()}
    return figures | {"same": all(abs(own - figures["jax"]) <= AUROC_TOLERANCE for own in figures.values())}


def time_dmfvae(split, key):
    settings = dmfvae.DmfvaeSettings()
    prepared = dmfvae.prepare(settings, Training(split.train, balanced=False))
    inputs = compilation.jit(partial(dmfvae.with_latents, settings))(key, prepared)
    fit, state = warmed(partial(dmfvae.fit_classifier, settings), key, inputs)
    score, ours = warmed(partial(dmfvae.score, settings), state, inputs)

    start = dmfvae.starting_params(settings, key, inputs)["params"]
    plain, factored, probe = (torch_models.Classifier(start, settings.dropout) for _ in range(3))
    mirnas, diseases, episode_of, class_weights, tiles, tile_weights = map(tensor, inputs)

    def tile(step):
        """Its miRNAs' and diseases' features, and its pairs' labels and weights."""
        episode, (rows, columns) = step % settings.episodes, tiles[step]
        cells = episode_of[rows[:, None], columns]
        weights = torch.where(cells == episode, class_weights[1], class_weights[0] * (cells == UNKNOWN))
        weights *= torch.outer(*tile_weights[step])
        return mirnas[episode, rows], diseases[episode, columns], (cells == episode).float(), weights

    trial = probe.dense_kernel().detach().requires_grad_()
    size = fastest_batch(
        (64, 128, 256, 512, 1024),
        lambda size: probe(images(*mirnas[0, :1].expand(2, size, -1)), trial).sum().backward(),
    )
    parts = [part.T for part in torch.cartesian_prod(*[torch.arange(settings.tile)] * 2).split(size)]
    update_plain, update_factored = (torch_models.optimiser(own, settings) for own in (plain, factored))

    def plain_step(step):
        top, bottom, labels, weights = tile(step)
        kernel = plain.dense_kernel()
        held = kernel.detach().requires_grad_()
        for i, j in parts:  # Parts that fit in the cache are faster.
            cross_entropy(
                plain(images(top[i], bottom[j]), held), labels[i, j], weights[i, j], reduction="sum"
            ).backward()
        kernel.backward(held.grad)
        update_plain(step)

    def tile_loss(top, bottom, labels, weights):
        return cross_entropy(factored.tile_logits(top, bottom), labels, weights, reduction="sum")

    loss = fastest([tile_loss, torch.compile(tile_loss)], lambda loss: loss(*tile(0)).backward())
    factored.zero_grad()

    def factored_step(step):
        loss(*tile(step)).backward()
        update_factored(step)

    pairs = {"pairs": settings.steps * settings.tile**2}
    train_factored = time_training(fit, settings.steps, factored_step) | {"torch_compiled": loss is not tile_loss}
    train = time_training(fit, settings.steps, plain_step)
    kernel = plain.eval().dense_kernel().detach()
    scoring, theirs = time_scoring(
        score,
        split.train.shape,
        lambda i, j: plain(images(mirnas[-1, i], diseases[-1, j]), kernel),
        (128, 256, 512, 1024),
    )
    theirs_factored = factored.eval().tile_logits(mirnas[-1], diseases[-1]).detach().cpu()
    return {
        "dmfvae_train": train | pairs,
        "dmfvae_train_factored": train_factored | pairs,
        "dmfvae_score": scoring,
        "dmfvae_job": time_job("dmfvae", train, scoring, "--config.protocol.negatives=all"),
    }, accuracies(split, jax=ours, torch=theirs, torch_factored=theirs_factored)


def time_cnnmda(split, key):
    settings = cnnmda.CnnmdaSettings()
    model = cnnmda.build(settings)
    inputs = model.prepare(Training(split.train))
    factors = compilation.jit(partial(cnnmda.factorise, settings.nmf))(key, inputs)
    fit, state = warmed(partial(cnnmda.fit_towers, settings), key, inputs, factors)
    score, ours = warmed(model.score, state, inputs)

    start = cnnmda.starting_params(settings, key, inputs)
    towers = torch.nn.ModuleDict({side: torch_models.Tower(own) for side, own in start["params"].items()})
    n_mirnas, width = split.train.shape[0], sum(split.train.shape)
    tops, bottoms = (tensor(own.padded[..., MARGIN : MARGIN + width]) for own in inputs.left)
    x, y = (tensor(cnnmda.scaled(own)) for own in factors)
    batches, weights, mix = tensor(inputs.batches), tensor(inputs.weights), tensor(np.float32(model.weights))
    labels = (torch.arange(batches.shape[-1]) % 2 == 0).float().expand(2, -1)

    def logits(episode, i, j):
        top, bottom = tops[episode, i], bottoms[episode, j]
        top[torch.arange(len(i)), n_mirnas + j] = bottom[torch.arange(len(i)), i] = 0
        return torch.stack([towers["left"](images(top, bottom)), towers["right"](images(x[episode, i], y[episode, j]))])

    def gradients(step):
        both = logits(inputs.step_episodes[step], *batches[step])
        (cross_entropy(both, labels, 2 * weights[step], reduction="sum") / both.shape[1]).backward()

    finished(gradients)(0)
    towers.zero_grad()
    update = torch_models.optimiser(towers, settings)
    train = time_training(fit, settings.steps, lambda step: (gradients(step), update(step)))
    scoring, theirs = time_scoring(
        score, split.train.shape, lambda i, j: mix @ logits(-1, i, j).sigmoid(), (8, 16, 32, 64)
    )
    return {
        "cnnmda_train": train | {"pairs": inputs.weights.size},
        "cnnmda_score": scoring,
        "cnnmda_job": time_job("cnnmda", train, scoring),
    }, accuracies(split, jax=model.total(np.asarray(ours)), torch=theirs[np.ix_(*inputs.places)])


def time_nmf(split, key):
    settings = NmfSettings()
    problem = NMF.build(settings).prepare(Training(split.train))
    problem = nmf.Problem(*map(np.float32, problem[:5]), *problem[5:])  # Converted beforehand, as PyTorch's is.
    start = nmf.initialise(key, problem, settings.rank)
    ours, (_, end) = warmed(lambda *both: nmf.converge(*both, settings.max_steps, 0.0), start, problem)
    options = [torch_models.factoriser(start, problem, int(end.steps), sparse) for sparse in (False, True)]
    theirs, rounds = finished(fastest(options, lambda own: own())), 5 * ROUNDS.value
    times = in_turn(ours, lambda _: theirs(), rounds, rounds)
    reached = float(nmf.objective(nmf.Factors(*(factor.cpu().numpy() for factor in theirs())), problem))
    objectives = {"jax": float(end.objective), "torch": reached, "same": abs(float(end.objective) / reached - 1) < 1e-3}
    return {"nmf": times | {"torch": times["torch"] / rounds, "steps": int(end.steps)}}, objectives


def keep_freed_memory():
    """By default glibc hands each batch's memory back to the system, which can make PyTorch five times slower."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        ctypes.CDLL(None).mallopt(trim_threshold, 2**30)
        ctypes.CDLL(None).mallopt(mmap_threshold, 2**25)


def main(_):
    keep_freed_memory()
    logging.set_verbosity(logging.WARNING)
    device = DEVICE.value or ("cuda" if torch.cuda.is_available() else "cpu")
    # The commands inherit these. PyTorch and they need the GPU's memory too.
    os.environ |= {"JAX_PLATFORMS": device, "XLA_PYTHON_CLIENT_PREALLOCATE": "false"}
    jax.config.update("jax_platforms", device)
    jax.config.update("jax_default_matmul_precision", "float32")
    compilation.set_defaults()
    if device == "cuda":
        torch.set_default_device(device)
        torch.backends.cudnn.allow_tf32, torch.backends.cudnn.benchmark = False, True
    torch.manual_seed(0)
    torch.set_num_threads(usable_cores())

    split = Protocol().make_split(mda_jax.load_dataset(SOURCE.value), 0, FoldId())
    parts, seconds, accuracy = {"dmfvae": time_dmfvae, "cnnmda": time_cnnmda, "nmf": time_nmf}, {}, {}
    for part in PARTS.value:
        print(f"Timing {part}", file=sys.stderr)
        times, accuracy[part] = parts[part](split, jax.random.key(0))
        seconds |= times
    ratios = {name: round(own["torch"] / own["jax"], 2) for name, own in seconds.items()}
    machine = describe_machine() | {"torch": torch.__version__, "device": jax.devices()[0].device_kind}
    report = {"ratios": ratios, "seconds": seconds, "accuracy": accuracy, "data": SOURCE.value, "machine": machine}
    print(text := json.dumps(report | {"method": " ".join(__doc__.split("\n\n")[1].split())}, indent=1))
    if JSON.value:
        Path(JSON.value).write_text(text + "\n")
    return 0 if all(own["same"] for own in accuracy.values()) else "The two sides did not reach the same accuracy."


if __name__ == "__main__":
    app.run(main)
