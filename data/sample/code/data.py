"""Synthetic examples, some of whose training labels are wrong."""

import random

TRAIN_SIZE = 600
TEST_SIZE = 2000


def draw(count, features, rng):
    """Gaussian inputs, labelled by the sign of their sum."""
    inputs = [[rng.gauss(0, 1) for _ in range(features)] for _ in range(count)]
    return [(x, int(sum(x) > 0)) for x in inputs]


def training_set(features, corruption, seed):
    """The examples, and the indices of the corrupted ones."""
    rng = random.Random(seed)
    examples = draw(TRAIN_SIZE, features, rng)
    corrupted = set(rng.sample(range(TRAIN_SIZE), round(corruption * TRAIN_SIZE)))
    for index in corrupted:
        x, y = examples[index]
        examples[index] = (x, 1 - y)
    return examples, corrupted


def held_out_set(features):
    return draw(TEST_SIZE, features, random.Random("held out"))
