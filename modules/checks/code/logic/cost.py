"""The tokens that the code check's roles are expected to use, for a dry run."""

from paperaudit.modules.checks.code.logic.finders import MORE_SHARE
from paperaudit.modules.checks.code.logic.hearing import CITED_PAPER, CODE_SHARE, LEAST_CODE
from paperaudit.modules.checks.code.logic.view import first_party
from paperaudit.modules.checks.code.options import CodeConfig
from paperaudit.modules.checks.code.showing.excerpts import Listing
from paperaudit.modules.checks.shared.text import paper_text
from paperaudit.modules.core.config.root import Config
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.core.records.repo import Repo
from paperaudit.modules.services.lm.prompt import CHARS_PER_TOKEN

_TASK = 4_000
"""A request's instructions, claims, images and schema."""
_ANSWER = 3_000


def expected_tokens(paper: Paper, repo: Repo, config: Config) -> tuple[int, int]:
    settings = config.of(CodeConfig)
    text, whole = len(paper_text(paper)), Listing(repo).size(first_party(repo))
    code = min(whole, settings.code_tokens * CHARS_PER_TOKEN)
    more = min(whole - code, code * MORE_SHARE)
    requests = [text + code, text + code + more]
    if whole > code + more:
        requests += [text + more / 2] * settings.follow_ups
    if settings.rounds:
        cited = min(whole, max(code * CODE_SHARE, LEAST_CODE))
        requests += [text + cited, min(text, CITED_PAPER) + cited]
    return int(sum(requests)) // CHARS_PER_TOKEN + _TASK * len(requests), _ANSWER * len(requests)
