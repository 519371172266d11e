"""The papers' networks and the NMF in PyTorch: plain layers, channels last, as a practised user would write them."""

import math

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from mda_jax.models.dmfvae import damp_common_mode
from mda_jax.nn.training import pace, schedule


def tensor(array):
    return torch.tensor(np.array(array))


def images(top, bottom):
    return torch.stack([top, bottom], dim=1)[:, None].contiguous(memory_format=torch.channels_last)


def _dense(params):
    layer = nn.Linear(*params["kernel"].shape)
    layer.weight.data, layer.bias.data = tensor(params["kernel"].T).contiguous(), tensor(params["bias"])
    return layer


def _convolution(kernel, bias, padding):
    layer = nn.Conv2d(kernel.shape[2], kernel.shape[3], kernel.shape[:2], padding=padding)
    layer.weight.data, layer.bias.data = tensor(kernel).permute(3, 2, 0, 1).contiguous(), tensor(bias)
    return layer.to(memory_format=torch.channels_last)


def _flat(maps):
    return maps.permute(0, 2, 3, 1).flatten(1)  # No copy in channels-last.


class Classifier(nn.Module):
    """DMFVAE's classifier, starting from the given Flax parameters."""

    def __init__(self, params, dropout):
        super().__init__()
        first = params["convolution_0"]
        self.convolution = _convolution(first["kernel"], first["bias"], 0)
        self.squeeze, self.excite, self.output = (_dense(params[name]) for name in ("squeeze", "excite", "output"))
        self.kernel, self.bias = (
            nn.Parameter(tensor(params["dense"]["kernel"])),
            nn.Parameter(tensor(params["dense"]["bias"])),
        )
        self.dropout = nn.Dropout(dropout)

    def dense_kernel(self):
        """Once a step, not once a batch."""
        filters = self.convolution.out_channels
        return damp_common_mode(self.kernel, filters).unflatten(0, (2, filters, -1)).transpose(1, 2).flatten(0, 2)

    def forward(self, pairs, kernel):
        maps = self.convolution(pairs).relu_()
        gate = self.excite(self.squeeze(maps.mean(dim=(2, 3))).relu_()).sigmoid()
        pooled = functional.max_pool2d(maps * gate[..., None, None], (1, 2))
        return self.output(self.dropout(torch.addmm(self.bias, _flat(pooled), kernel).relu()))[:, 0]

    def tile_logits(self, mirnas, diseases):
        """The same function for every pair of a tile, factored as `AttentionCnn` is."""
        filters = self.convolution.out_channels
        kernels = damp_common_mode(self.kernel, filters).unflatten(0, (2, filters, -1))
        first, second, bias = (
            own[:, None, None] for own in (*self.convolution.weight[:, 0, 0].T, self.convolution.bias)
        )

        def entities(features, kernel):
            maps = (first * features[:, :-1] + second * features[:, 1:] + bias).relu()
            pooled = torch.maximum(maps[..., :-1:2], maps[..., 1::2])
            return self.squeeze(maps.mean(dim=2).T) / 2, (pooled @ kernel).transpose(0, 1)

        (mirna_mean, mirna_table), (disease_mean, disease_table) = map(entities, (mirnas, diseases), kernels)
        gate = self.excite((mirna_mean[:, None] + disease_mean).relu()).sigmoid()
        hidden = (gate @ mirna_table + (gate.transpose(0, 1) @ disease_table).transpose(0, 1) + self.bias).relu()
        if self.training:  # One mask for each diagonal, as ours has.
            masks = self.dropout(hidden.new_ones(len(mirnas) + len(diseases) - 1, hidden.shape[-1]))
            hidden = hidden * masks.unfold(0, len(diseases), 1).transpose(1, 2)
        return self.output(hidden)[..., 0]


class Tower(nn.Module):
    """A tower of CNNMDA, starting from the given Flax parameters."""

    def __init__(self, params):
        super().__init__()
        self.convolutions = nn.ModuleList(
            _convolution(params[name]["kernel"], params[name]["bias"], (1, 2)) for name in ("first", "second")
        )
        by_row = params["dense"]["kernel"].reshape(-1, 2, len(params["second"]["bias"]), 2).swapaxes(0, 1)
        self.dense = _dense({"kernel": by_row.reshape(-1, 2), "bias": params["dense"]["bias"]})

    def forward(self, maps):
        for convolution in self.convolutions:
            maps = functional.max_pool2d(convolution(maps), (1, 2)).relu_()
        classes = self.dense(_flat(maps))
        return classes[:, 1] - classes[:, 0]


def optimiser(module, settings):
    """The same AdamW and schedule as ours. Returns a function that takes the step of a given index."""
    rates = np.asarray(schedule(settings.steps, settings.learning_rate)(np.arange(settings.steps))).tolist()
    groups = []
    for name, parameter in module.named_parameters():
        fan_in = parameter[0].numel() if name.endswith("weight") else math.prod(parameter.shape[:-1])
        groups.append({"params": [parameter], "pace": pace(fan_in)})
    adam = torch.optim.AdamW(groups, weight_decay=settings.weight_decay, foreach=True)

    def step(index):
        for group in adam.param_groups:
            group["lr"] = rates[index] * group["pace"]
        adam.step()
        adam.zero_grad()

    return step


def factoriser(factors, problem, steps, sparse):
    """Converts the problem, and returns a function that solves it."""
    start = list(map(tensor, factors))
    a, m, d, mirna_graph, disease_graph = (tensor(matrix).float() for matrix in problem[:5])
    alpha, beta, lambda_m, lambda_d = problem[5:9]
    mirna_degrees, disease_degrees = lambda_m * mirna_graph.sum(1, True), lambda_d * disease_graph.sum(1, True)
    a_transposed = a.T.contiguous()
    if sparse:
        a, a_transposed, mirna_graph, disease_graph = (
            matrix.to_sparse_csr() for matrix in (a, a_transposed, mirna_graph, disease_graph)
        )

    def scaled(factor, numerator, denominator):
        return (factor * numerator / denominator.clamp_(min=1e-12)).clamp_(min=1e-9)

    @torch.inference_mode()
    def solve():
        x, y, w, v = start
        for _ in range(steps):
            yy = y.T @ y
            numerator = (m.T @ w).addmm_(a, y, alpha=beta).addmm_(mirna_graph, x, alpha=lambda_m)
            x = scaled(x, numerator, (mirna_degrees * x).addmm_(x, w.T @ w + beta * yy))
            xx = x.T @ x
            w, v = scaled(w, m @ x, w @ xx), scaled(v, d @ y, v @ yy)
            numerator = (
                (disease_graph @ y).addmm_(d.T, v, beta=lambda_d, alpha=alpha).addmm_(a_transposed, x, alpha=beta)
            )
            y = scaled(y, numerator, (disease_degrees * y).addmm_(y, alpha * (v.T @ v) + beta * xx))
        return x, y, w, v

    return solve
