"""Score saved weights."""

import argparse
import json
from pathlib import Path

from data import held_out_set
from model import accuracy

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--weights", type=Path, required=True)
weights = json.loads(parser.parse_args().weights.read_text())
print(f"checkpoint accuracy: {accuracy(weights, held_out_set(len(weights))):.1f}")
