"""What a heading or a caption says is measured: the metric, its unit, and which way is better."""

import re
from functools import lru_cache
from typing import Literal

Direction = Literal["higher", "lower"]

_HIGHER = {
    "accuracy": r"acc(?:urac(?:y|ies)|s)?|top-?[15](?! err)",
    "auc": r"(?:roc[- ]?)?aucs?(?![- _]pr)|au[-_ ]?roc|auc[- ]roc|roc",
    "auprc": r"au[-_ ]?prc?|pr[- ]?auc|auc[- _]pr",
    "ap": r"(?-i:m?AP)(?:_?\d+)?|average precision",
    "f1": r"f[-_ ]?1|f[- ](?:score|measure)",
    "precision": r"precision|(?-i:P)@\w+",
    "recall": r"recall|(?-i:R)@\d+|hits?@\d+|sensitivity",
    "specificity": r"specificity",
    "iou": r"m?iou|jaccard",
    "dice": r"dice|dsc",
    "success": r"success|win rate",
    "reward": r"rewards?|returns",
    "correlation": r"correlations?|spearman|pearson|pcc",
    **{name: name for name in ("bleu", "rouge", "meteor", "cider", "psnr", "ssim", "ndcg", "mrr", "nmi", "ari")},
    **{name: name for name in ("speedup", "throughput", "fps", "kappa")},
}
_LOWER = {
    "mse": r"n?mse|mean squared? errors?",
    "rmse": r"n?rmse|root mean squared? errors?",
    "mae": r"mae|mean absolute errors?",
    "error": r"(?<!standard )(?<!std\. )err(?:ors?)?(?! bars?)",
    "loss": r"loss(?:es)?",
    "perplexity": r"perplexity|ppl",
    "nll": r"nll|negative log[- ]?likelihood",
    "fpr": r"fpr(?:@?95)?",
    "bpd": r"bp[dc]|bits[ /](?:per )?dim\w*",
    "distance": r"hausdorff|hd(?:95)?|assd|chamfer",
    "time": r"(?:run[- ]?)?time(?![- ](?:series|steps?))|latency|seconds",
    "memory": r"memory",
    "flops": r"[gmt]?flops|[gm]?macs",
    "parameters": r"params?",
    **{name: name for name in ("mape", "fid", "kid", "wer", "cer", "lpips", "ece", "brier", "crps", "regret")},
}
_METRIC = re.compile(
    "|".join(rf"(?<![^\W_])(?P<{name}>{pattern})(?![^\W\d_])" for name, pattern in (_HIGHER | _LOWER).items()),
    re.IGNORECASE,
)
_SAID = re.compile(
    r"(?P<higher>[↑⇑]|\b(?:higher|larger|greater|bigger)\b[^.;]{0,20}\bbetter)"
    r"|(?P<lower>[↓⇓]|\b(?:lower|smaller|less)\b[^.;]{0,20}\bbetter)",
    re.IGNORECASE,
)
_UNIT = re.compile(r"(%|\bper ?cent)|[(\[](?:in )?(ms|s|sec|min|h|dB|[KMGB]|[KMG]i?B|mm|×)[)\]]")


@lru_cache(maxsize=4096)
def metrics_in(text: str) -> frozenset[str]:
    """Each under one name: `accuracy` for "Acc." and "Top-1"."""
    return frozenset(match.lastgroup or "" for match in _METRIC.finditer(text))


@lru_cache(maxsize=4096)
def said_direction(text: str) -> frozenset[Direction]:
    """By arrows, or in words such as "lower is better"."""
    return frozenset("higher" if match["higher"] else "lower" for match in _SAID.finditer(text))


def direction_of(metric: str) -> Direction:
    return "higher" if metric in _HIGHER else "lower"


@lru_cache(maxsize=4096)
def unit_in(text: str) -> str:
    match = _UNIT.search(text)
    return "" if match is None else match[2] or "%"
