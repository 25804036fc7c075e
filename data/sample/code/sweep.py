"""Compare the plain and the trimmed loss at each corruption rate."""

from statistics import mean, stdev

from data import held_out_set, training_set
from model import accuracy
from train import train

SEEDS = range(5)
held_out = held_out_set(10)

for corruption in (0.1, 0.2, 0.3):
    runs = [(training_set(10, corruption, seed)[0], seed) for seed in SEEDS]
    plain = [accuracy(train(examples, 0.0, seed), held_out) for examples, seed in runs]
    trimmed = [accuracy(train(examples, corruption, seed), held_out) for examples, seed in runs]
    gains = [after - before for before, after in zip(plain, trimmed, strict=True)]
    t = mean(gains) / stdev(gains) * len(gains) ** 0.5
    cells = [f"{mean(scores):.1f} ± {stdev(scores):.1f}" for scores in (plain, trimmed)]
    print(f"{corruption:.0%}", *cells, f"t={t:.2f}", sep="\t")
