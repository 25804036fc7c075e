"""Names of metrics, and numbers as papers and programs print them."""

import re

from paperaudit.modules.core.numbers import LOGGED, Printed

NUMBER = re.compile(LOGGED)
SHARES = frozenset({"accuracy", "auc", "auprc", "ap", "map", "f1", "precision", "recall", "iou", "miou", "dice"})
HIGHER = SHARES | {"bleu", "rouge", "psnr", "ssim", "ndcg", "mrr", "r2", "correlation", "spearman", "pearson", "reward"}
LOWER = frozenset({"error", "loss", "mse", "rmse", "mae", "mape", "perplexity", "fid", "wer", "cer", "nll", "lpips"})
METRICS = HIGHER | LOWER
HARDWARE = frozenset({"time", "runtime", "latency", "speed", "speedup", "throughput", "memory", "second", "fps"})
SPLITS = frozenset({"train", "validation", "test"})
_SAME = {
    "acc": "accuracy",
    "accuracie": "accuracy",
    "roc": "auc",
    "auroc": "auc",
    "err": "error",
    "ppl": "perplexity",
    "losse": "loss",
    "training": "train",
    "testing": "test",
    "val": "validation",
    "valid": "validation",
    "dev": "validation",
}
_FILLER = frozenset(
    {"a", "an", "the", "of", "on", "in", "is", "for", "with", "and", "at", "to", "set"}
    | {"final", "mean", "avg", "average", "overall", "result", "score"}
)


def words(text: str) -> frozenset[str]:
    """The telling words, singular and under one name each."""
    singular = (re.sub(r"(?<=[a-z]{2}[^s])s$", "", word) for word in re.findall(r"[^\W_]+", text.lower()))
    return frozenset(_SAME.get(word, word) for word in singular) - _FILLER


def value_of(printed: str) -> float:
    return Printed.read(printed).value


def states(quote: str, printed: str) -> bool:
    """Whether the text prints this very number."""
    return NUMBER.fullmatch(printed) is not None and any(
        value_of(printed) in (value_of(found), abs(value_of(found))) for found in NUMBER.findall(quote)
    )
