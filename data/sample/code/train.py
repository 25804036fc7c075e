"""Train one model and print its accuracy."""

import argparse
import json
import random
from pathlib import Path

from data import held_out_set, training_set
from model import accuracy, trimmed_gradient

LEARNING_RATE = 0.1
BATCH_SIZE = 30
EPOCHS = 20
WEIGHT_DECAY = 0.001
UNTRIMMED_PASSES = 3


def train(examples, trim, seed):
    rng = random.Random(seed)
    weights = [0.0] * len(examples[0][0])
    for epoch in range(EPOCHS):
        order = rng.sample(examples, len(examples))
        fraction = 0.0 if epoch < UNTRIMMED_PASSES else trim
        for start in range(0, len(order), BATCH_SIZE):
            gradient = trimmed_gradient(weights, order[start : start + BATCH_SIZE], fraction)
            weights = [w - LEARNING_RATE * (g + WEIGHT_DECAY * w) for w, g in zip(weights, gradient, strict=True)]
    return weights


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--features", type=int, default=10)
    parser.add_argument("--corruption", type=float, default=0.2)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--save", type=Path)
    args = parser.parse_args()
    examples, _ = training_set(args.features, args.corruption, args.seed)
    weights = train(examples, trim=args.corruption, seed=args.seed)
    print(f"test accuracy: {accuracy(weights, held_out_set(args.features)):.1f}")
    if args.save:
        args.save.write_text(json.dumps(weights))


if __name__ == "__main__":
    main()
