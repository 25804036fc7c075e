"""Of several values for one quantity, those that hold."""

import re

from paperaudit.modules.checks.code.settings.used.site import Source
from paperaudit.modules.checks.code.settings.used.values import Use, Used
from paperaudit.modules.checks.code.settings.vocabulary import Vocabulary

_SUM = re.compile(r"(?<![\d.][eE])[-+]")


def in_force(uses: list[Use], used: Used, vocabulary: Vocabulary) -> list[Use]:
    """Without copied toolkits, files that a run passes over, operands, and defaults that something replaces."""

    def meaning(use: Use) -> object:
        return use.run, vocabulary.term_of(use.site.name) or vocabulary.words(use.site.name)

    uses = [use for use in uses if not used.is_borrowed(use.origin)] or uses
    chosen = {(use.run, use.origin.folder) for use in uses if (use.run, use.origin.path) in used.picked}
    uses = [
        use
        for use in uses
        if use.origin.is_declared
        or (use.run, use.origin.folder) not in chosen
        or (use.run, use.origin.path) in used.picked
    ]
    # `lr * devices` takes the place of the rate, where `epochs - warmup` is a part of the epochs.
    written = {(use.origin, use.run) for use in uses if not use.origin.expression.references}
    derived = [use for use in uses if use.origin.expression.references]
    derived = [use for use in derived if any((site, use.run) in written for site in use.chain)]
    parts = {use for use in derived if _SUM.search(use.origin.written)}
    operands = written & {(site, use.run) for use in derived if use not in parts for site in use.chain}
    uses = [use for use in uses if use not in parts and (use.origin, use.run) not in operands]
    flagged = {meaning(use) for use in uses if use.origin.source == Source.FLAG}
    explicit = {meaning(use) for use in uses if use.origin.source > Source.PARAMETER}
    return [
        use
        for use in uses
        if not (use.origin.source == Source.PARAMETER and meaning(use) in explicit)
        and (use.origin.source == Source.FLAG or meaning(use) not in flagged)
    ]
