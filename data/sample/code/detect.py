"""How many of the examples with the highest loss are really corrupted?"""

from data import training_set
from model import loss
from train import train

examples, corrupted = training_set(features=10, corruption=0.2, seed=0)
weights = train(examples, trim=0.2, seed=0)
ranked = sorted(range(len(examples)), key=lambda index: loss(weights, examples[index]), reverse=True)
flagged = set(ranked[: len(corrupted)])
print(f"detection precision: {100 * len(flagged & corrupted) / len(flagged):.1f}")
