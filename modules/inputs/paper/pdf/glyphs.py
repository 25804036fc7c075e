"""From the glyphs of a PDF to the characters that were meant."""

import re
import unicodedata

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ"
_LOWERED = "₀₁₂₃₄₅₆₇₈₉₊₋"
_SCRIPTS = re.compile(f"[{_RAISED}]+|[{_LOWERED}]+")
_PRESENTATION = re.compile("[\ufb00-\ufb06\U0001d400-\U0001d7ff]")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u200b-\u200f\u202a-\u202e\ud800-\uf8ff\ufeff\ufffd]")
_HYPHENS = str.maketrans("\xad‐‑", "---")
# Fonts in TeX's T1 encoding that lack a character map give these positions.
_T1 = str.maketrans({0x10: "“", 0x11: "”", 0x15: "–", 0x16: "—", 0x1B: "ff", 0x1C: "fi", 0x1D: "fl", 0x1E: "ffi"})
_ACCENTS = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸\u20d7\u0338",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u20d7\u0338",
        strict=True,
    )
)
_ACCENTED = re.compile(r"([´ˆ˜¯˘˙¨˚˝ˇ¸\u20d7]|(?<=[a-z])`(?=[aeiouı])|\u0338) ?([^\W\d_]|[=∈])")

# TeX's extension font, by position. A glyph hangs this many ems above the baseline.
_TALL = {
    code: (symbol, drop)
    for codes, symbols, drop in (
        ("\x00\x01\x02\x03\x04\x05\x06\x07\x08\t\n\x0b\x0c\rp√", "()[]⌊⌋⌈⌉{}⟨⟩|‖√√", 0.8),
        ("\x10\x11hinoDEq", "()[]{}⟨⟩√", 1.11),
        ("\x12\x13\x14\x15\x1a\x1b\x1c\x1dr", "()[]{}⟨⟩√", 1.41),
        (' !"#()s', "()[]{}√", 1.71),
        ("PQRST∑∏∫", "∑∏∫⋃⋂∑∏∫", 0.75),
        ("XY[\\", "∑∏⋃⋂", 0.95),
        ("Z", "∫", 1.36),
        ("bcdefg", "ˆˆˆ˜˜˜", 0.0),
    )
    for code, symbol in zip(codes, symbols, strict=True)
}


def legible(text: str) -> str:
    """Without ligatures and unprintable codes. Raised digits stay raised: 10⁻³ becomes 10^-3."""
    if text.isascii() and text.isprintable():
        return text
    text = _PRESENTATION.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = _SCRIPTS.sub(
        lambda found: script("^" if found[0][0] in _RAISED else "_", unicodedata.normalize("NFKC", found[0])), text
    )
    return _UNPRINTABLE.sub("", " ".join(text.translate(_T1).translate(_HYPHENS).split()))


def script(mark: str, text: str) -> str:
    """A superscript (`^`) or subscript (`_`), in brackets unless it is one number or word."""
    text = text.replace("−", "-").replace(" ", "") if len(text) < 12 else text.replace("−", "-")
    if text.startswith("±"):
        return text
    if not text.strip("′∗*†‡§¶⋆◦®™,"):
        return text.replace("◦", "°")
    return mark + text if re.fullmatch(r"[-+]?\d+(?:\.\d+)?|\w+|.", text) else f"{mark}({text})"


def with_accents(text: str) -> str:
    """TeX prints an accent as a character of its own, before its letter."""
    if text.isascii() and "`" not in text:
        return text
    text = _ACCENTED.sub(lambda found: found[2].replace("ı", "i") + _ACCENTS[found[1]], text)
    return unicodedata.normalize("NFC", text)


def tall_symbols(codes: str) -> tuple[str, float]:
    """Sums, roots and large brackets, and their distance from the baseline. Pieces of braces are dropped."""
    known = [_TALL[code] for code in codes.replace(" ", "") or codes if code in _TALL]
    return "".join(symbol for symbol, _ in known), known[0][1] if known else 0
