"""Time mda_jax beside PyTorch on the same cores: python benchmarks/speed.py --json=FILE

Both sides get the same features, starting weights, batches and optimiser. Our jobs are whole commands,
with start-up, features and compilation. PyTorch's are its networks' time on one fold, times five, with
no features at all; DMFVAE's training is also scaled up from a shorter run.
"""

import json
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import jax
import numpy as np
import torch
import torch_models
from absl import app, flags, logging
from machine import describe_machine
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from torch_models import images, tensor

import mda_jax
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
KEY = jax.random.key(0)
FOLDS = 5
AUROC_TOLERANCE = 0.01


def timed(function, *arguments):
    start = time.perf_counter()
    result = jax.block_until_ready(function(*arguments))
    return time.perf_counter() - start, result


def timed_jit(function, *arguments):
    """Without compilation, which the whole jobs include."""
    call = partial(timed, jax.jit(function).lower(*arguments).compile(), *jax.device_put(arguments))
    first = call()
    return first if first[0] > 5 else call()  # A short one is timed warm, as PyTorch's is after its trials.


def fastest_batch(sizes, work):
    """The batch size at which `work(size)` takes least time for each pair."""
    return min(sizes, key=lambda size: min(timed(work, size)[0] for _ in range(4)) / size)


def whole_job(model, *overrides):
    with tempfile.TemporaryDirectory() as folder:
        launcher = Path(__file__).parents[1] / "launch.py"
        settings = f"--config.model={model}", f"--config.data.source={SOURCE.value}", *overrides
        command = [sys.executable, launcher, "--config=dmfvae_hmdd20", *settings, f"--workdir={folder}"]
        return timed(lambda: subprocess.run(command, check=True, capture_output=True))[0]


def both_accuracies(split, **scores):
    tested = split.positives | split.negatives
    figures = {side: auroc(split.positives[tested], np.asarray(own)[tested]) for side, own in scores.items()}
    return figures | {"same": abs(figures["jax"] - figures["torch"]) < AUROC_TOLERANCE}


def score_every_pair(shape, score, sizes):
    pairs = torch.cartesian_prod(*map(torch.arange, shape))
    with torch.inference_mode():
        size = fastest_batch(sizes, lambda size: score(*pairs[:size].T))
        return timed(lambda: torch.cat([score(*batch.T) for batch in pairs.split(size)]).reshape(shape).numpy())


def time_dmfvae(split):
    training = Training(split.train, balanced=False)
    full = dmfvae.DmfvaeSettings()
    model = dmfvae.build(full)
    inputs = model.prepare(training)
    train_seconds, state = timed_jit(model.fit, KEY, inputs)
    score_seconds, _ = timed_jit(model.score, state, inputs)

    settings = dmfvae.DmfvaeSettings(steps=100, tile=64)
    model = dmfvae.build(settings)
    inputs = model.prepare(training)
    start = dmfvae.starting_params(settings, KEY, inputs)["params"]
    network, probe = (torch_models.Classifier(start, settings.dropout) for _ in range(2))
    mirnas, diseases, episode_of, class_weights, tiles, tile_weights = map(tensor, inputs)
    size = fastest_batch(
        (64, 128, 256, 512, 1024),
        lambda size: probe(images(*mirnas[0, :1].expand(2, size, -1)), probe.dense_kernel().detach()).sum().backward(),
    )
    take_step = torch_models.optimiser(network, settings)

    def train():
        for step in range(settings.steps):
            episode, (i, j) = step % settings.episodes, torch.cartesian_prod(*tiles[step]).T
            labels = episode_of[i, j] == episode
            weights = torch.where(labels, class_weights[1], class_weights[0] * (episode_of[i, j] == UNKNOWN))
            weights *= torch.outer(*tile_weights[step]).ravel()
            kernel = network.dense_kernel()
            held = kernel.detach().requires_grad_()
            for part in torch.arange(len(i)).split(size):  # Parts that fit in the cache are faster.
                logits = network(images(mirnas[episode, i[part]], diseases[episode, j[part]]), held)
                cross_entropy(logits, labels[part].float(), weights[part], reduction="sum").backward()
            kernel.backward(held.grad)
            take_step(step)

    pairs, short_pairs = (own.steps * own.tile**2 for own in (full, settings))
    torch_train = timed(train)[0] * pairs / short_pairs
    kernel = network.eval().dense_kernel().detach()
    torch_score, theirs = score_every_pair(
        split.train.shape, lambda i, j: network(images(mirnas[-1, i], diseases[-1, j]), kernel), (128, 256, 512, 1024)
    )
    ours = jax.jit(lambda inputs: model.score(model.fit(KEY, inputs), inputs))(inputs)
    job = whole_job("dmfvae", "--config.protocol.negatives=all")
    return {
        "dmfvae_train": {
            "jax": train_seconds,
            "torch": torch_train,
            "pairs": pairs,
            "torch_scaled_from_pairs": short_pairs,
        },
        "dmfvae_score": {"jax": score_seconds, "torch": torch_score, "pairs": split.train.known.size},
        "dmfvae_job": {"jax": job, "torch": FOLDS * (torch_train + torch_score), "torch_scaled_from_folds": 1},
    }, both_accuracies(split, jax=ours, torch=theirs)


def time_cnnmda(split):
    settings = cnnmda.CnnmdaSettings()
    model = cnnmda.build(settings)
    inputs = model.prepare(Training(split.train))
    train_seconds, state = timed_jit(model.fit, KEY, inputs)
    score_seconds, ours = timed_jit(model.score, state, inputs)

    start = cnnmda.starting_params(settings, KEY, inputs)
    fitted = jax.jit(lambda inputs, step: cnnmda.batch_logits(settings, start, inputs, step)[1])
    counts = list(map(int, jax.vmap(partial(fitted, inputs))(np.arange(settings.steps)).sum(axis=1)))
    towers = torch.nn.ModuleDict({side: torch_models.Tower(own) for side, own in start["params"].items()})
    n_mirnas, widths = split.train.shape[0], {"left": sum(split.train.shape), "right": settings.nmf.rank}
    rows = {
        side: [tensor(own.padded[..., MARGIN : MARGIN + width]) for own in getattr(inputs, side)]
        for side, width in widths.items()
    }

    def logits(episode, i, j):
        (top, bottom), (x, y) = ((first[episode, i], second[episode, j]) for first, second in rows.values())
        top[torch.arange(len(i)), n_mirnas + j] = bottom[torch.arange(len(i)), i] = 0
        return torch.stack([towers["left"](images(top, bottom)), towers["right"](images(x, y))])

    batches, weights, take_step = (
        tensor(inputs.batches),
        tensor(inputs.weights),
        torch_models.optimiser(towers, settings),
    )

    def train():
        for step, count in enumerate(counts):
            both = logits(inputs.step_episodes[step], *batches[step, :, :count])
            labels = (torch.arange(count) % 2 == 0).float().expand_as(both)
            (cross_entropy(both, labels, 2 * weights[step, :count], reduction="sum") / count).backward()
            take_step(step)

    torch_train, mix = timed(train)[0], tensor(np.float32(model.weights))
    torch_score, theirs = score_every_pair(
        split.train.shape, lambda i, j: mix @ logits(-1, i, j).sigmoid(), (8, 16, 32, 64)
    )
    return {
        "cnnmda_train": {"jax": train_seconds, "torch": torch_train, "pairs": sum(counts)},
        "cnnmda_score": {"jax": score_seconds, "torch": torch_score, "pairs": split.train.known.size},
        "cnnmda_job": {
            "jax": whole_job("cnnmda"),
            "torch": FOLDS * (torch_train + torch_score),
            "torch_scaled_from_folds": 1,
        },
    }, both_accuracies(split, jax=model.total(np.asarray(ours)), torch=theirs[np.ix_(*inputs.places)])


def time_nmf(split):
    settings = NmfSettings()
    problem = NMF.build(settings).prepare(Training(split.train))
    start, steps = nmf.initialise(KEY, problem, settings.rank), settings.max_steps
    ours = [timed_jit(nmf.converge, start, problem, steps, 0.0) for _ in range(5)]
    steps = int(ours[0][1][1].steps)
    dense, sparse = ([timed(torch_models.factorise, start, problem, steps, own) for _ in range(5)] for own in (0, 1))
    theirs = dense + sparse
    objectives = {
        "jax": float(ours[0][1][1].objective),
        "torch": float(nmf.objective(nmf.Factors(*theirs[0][1]), problem)),
    }
    times = {
        "jax": min(own[0] for own in ours),
        "torch": min(own[0] for own in theirs),
        "torch_dense": min(own[0] for own in dense),
        "steps": steps,
    }
    return {"nmf": times}, objectives | {"same": abs(objectives["jax"] / objectives["torch"] - 1) < 1e-3}


def main(_):
    logging.set_verbosity(logging.WARNING)
    jax.config.update("jax_platforms", "cpu")
    torch.manual_seed(0)
    torch.set_num_threads(usable_cores())
    split = Protocol().make_split(mda_jax.load_dataset(SOURCE.value), 0, FoldId())
    seconds, accuracy = {}, {}
    for part in PARTS.value:
        print(f"Timing {part}", file=sys.stderr)
        times, accuracy[part] = {"dmfvae": time_dmfvae, "cnnmda": time_cnnmda, "nmf": time_nmf}[part](split)
        seconds |= times
    ratios = {name: round(own["torch"] / own["jax"], 2) for name, own in seconds.items()}
    machine = describe_machine() | {"torch": torch.__version__}
    report = {"ratios": ratios, "seconds": seconds, "accuracy": accuracy, "data": SOURCE.value, "machine": machine}
    print(text := json.dumps(report | {"method": __doc__.split("\n\n")[1].replace("\n", " ")}, indent=1))
    if JSON.value:
        Path(JSON.value).write_text(text + "\n")
    return 0 if all(own["same"] for own in accuracy.values()) else "The two sides did not reach the same accuracy."


if __name__ == "__main__":
    app.run(main)
