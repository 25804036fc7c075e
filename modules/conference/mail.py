"""A letter in Markdown, as the two forms that mail programs take."""

import html
from textwrap import indent

from markdown_it import MarkdownIt

_MARKDOWN = MarkdownIt("commonmark", {"html": False})
_BODY = "font: 16px/1.5 system-ui, sans-serif; max-width: 44rem; margin: 2rem auto; padding: 0 1rem"
# Mail programs drop style sheets.
_STYLES = {
    "h1": "font-size: 1.35em",
    "h2": "font-size: 1.15em; margin-top: 1.8em",
    "pre": "background: #f4f4f2; padding: .6rem; white-space: pre-wrap",
    "blockquote": "margin: 0; padding-left: 1rem; border-left: 3px solid #ccc",
}


def subject_of(letter: str) -> str:
    return as_text(letter).partition("\n")[0]


def as_text(letter: str) -> str:
    blocks, bullet = [], ""
    for token in _MARKDOWN.parse(letter):
        if token.type == "list_item_open":
            bullet = f"{token.info}{token.markup} "
        elif token.type in ("fence", "code_block"):
            blocks.append(indent(token.content.rstrip(), " " * 4))
        elif token.children:
            words, address = [bullet], ""
            for part in token.children:
                address = str(part.attrs["href"]) if part.type == "link_open" else address
                ends_link = part.type == "link_close" and words[-1] != address
                words.append(f" ({address})" if ends_link else "\n" if part.type.endswith("break") else part.content)
            blocks.append("".join(words))
            bullet = ""
    return "\n\n".join(blocks) + "\n"


def as_html(letter: str) -> str:
    body = _MARKDOWN.render(letter)
    for tag, style in _STYLES.items():
        body = body.replace(f"<{tag}>", f'<{tag} style="{style}">')
    head = f'<meta charset="utf-8">\n<title>{html.escape(subject_of(letter))}</title>'
    return f'<!doctype html>\n<html lang="en">\n{head}\n<body style="{_BODY}">\n{body}</body>\n</html>\n'
