"""LaTeX as it prints: files become tokens, macros are expanded, and the tree is typeset as text. TeX is never run."""
