"""Trains the adapter to say whether a claim is supported, and which of its words are wrong."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random

import torch
from safetensors.numpy import save
from torch import Tensor
from torch.nn import functional
from tqdm import tqdm

from inference.entailment import deberta
from inference.entailment.pairs import Pair, lay_out
from inference.runtime import WordTable, read_tokenizer
from training.conclusions import conclusion_variants
from training.examples import Example
from training.lora import TrainableNetwork
from training.variants import variants

BATCH = 12
# The up matrices start at zero and have much further to go than the rest.
UP_RATE = 2e-3
OTHER_RATE = 2e-4
WARM_UP_STEPS = 20
# For each written example, how many are made by code.
GENERATED_SHARE = 0.25
# How many of the replies turned round, and of the answers put to another question, each pass takes.
CONCLUSION_SHARE = 0.7
_STEPS_BETWEEN_SAVES = 50


def train_adapter(folder: Path, examples: Sequence[Example], steps: int, target: Path) -> None:
    """Writes the adapter to `target` as it goes, so that an interrupted run leaves its work."""
    torch.manual_seed(0)
    tokenizer = read_tokenizer(folder)
    network = TrainableNetwork(deberta.read_base(folder), WordTable(folder, deberta.PREFIX))
    optimiser = _optimiser(network)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: _rate(step, steps))
    random = Random(0)
    laid_out = ((example, lay_out(example.request, tokenizer)) for example in _endless(examples, random))
    stream = ((example, pairs[0]) for example, pairs in laid_out if len(pairs) == 1)
    progress = tqdm(range(1, steps + 1), "Training", unit="step", mininterval=10)
    recent = 0.0
    for step in progress:
        batch = list(islice(stream, BATCH))
        outputs = network.logits([pair for _, pair in batch])
        loss = torch.stack([_loss(logits, *item) for logits, item in zip(outputs, batch, strict=True)]).mean()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.trained.values(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        recent += (loss.item() - recent) / min(step, _STEPS_BETWEEN_SAVES)
        progress.set_postfix(loss=f"{recent:.3f}", refresh=False)
        if step % _STEPS_BETWEEN_SAVES == 0:
            target.write_bytes(save(network.adapter()))
    target.write_bytes(save(network.adapter()))


def _optimiser(network: TrainableNetwork) -> torch.optim.Optimizer:
    groups = [
        {"params": [tensor], "lr": UP_RATE if name.endswith(".up") else OTHER_RATE}
        for name, tensor in network.trained.items()
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)


def _rate(step: int, steps: int) -> float:
    return min((step + 1) / WARM_UP_STEPS, 1 - step / steps)


def _endless(examples: Sequence[Example], random: Random) -> Iterator[Example]:
    """Pass after pass over the written examples, each time with fresh variants among them."""
    while True:
        # Neighbours are often near twins, and stay together.
        groups = [list(examples[at : at + 2]) for at in range(0, len(examples), 2)]
        groups += [group for group in conclusion_variants(examples) if random.random() < CONCLUSION_SHARE]
        generated = variants(examples, random)
        share = GENERATED_SHARE * len(examples) / max(1, sum(map(len, generated)))
        groups += [group for group in generated if random.random() < share]
        random.shuffle(groups)
        yield from (example for group in groups for example in group)


def _loss(logits: Tensor, example: Example, pair: Pair) -> Tensor:
    loss = functional.softplus(-logits[0, 0] if example.supported else logits[0, 0])
    if not example.supported and not example.wrong:
        return loss
    doubts = logits[pair.claim_rows, 1]
    is_wrong = torch.tensor(
        [any(start < last and first < end for first, last in example.wrong) for start, end in pair.claim_spans]
    )
    # The score takes the most doubted word, so every right word must be quiet, not merely their average.
    if not is_wrong.all():
        loss = loss + functional.softplus(doubts[~is_wrong].logsumexp(0)) * (0.5 if example.supported else 0.2)
    if is_wrong.any():
        loss = loss + functional.softplus(-doubts[is_wrong]).mean() * 0.7
    return loss
