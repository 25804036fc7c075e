"""Logistic regression with a trimmed loss."""

import math
from operator import mul


def probability(weights, x):
    return 1 / (1 + math.exp(-sum(map(mul, weights, x))))


def loss(weights, example):
    x, y = example
    p = probability(weights, x)
    return -math.log(p if y else 1 - p)


def trimmed_gradient(weights, batch, trim):
    """The gradient of the loss, without the examples that fit worst."""
    keep = len(batch) - int(trim * len(batch))
    kept = sorted(batch, key=lambda example: loss(weights, example))[:keep]
    total = [0.0] * len(weights)
    for x, y in kept:
        residual = probability(weights, x) - y
        total = [part + residual * value for part, value in zip(total, x, strict=True)]
    return [part / len(batch) for part in total]


def accuracy(weights, examples):
    return 100 * sum((probability(weights, x) > 0.5) == y for x, y in examples) / len(examples)
