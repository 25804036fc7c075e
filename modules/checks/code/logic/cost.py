"""The tokens that the code check's roles are expected to use, for a dry run."""

from paperaudit.modules.checks.code.logic.excerpts import size_of
from paperaudit.modules.checks.code.logic.review import CODE_SHARE
from paperaudit.modules.checks.code.logic.verification import FOLLOW_UP_SHARE
from paperaudit.modules.checks.code.logic.view import first_party
from paperaudit.modules.checks.code.options import CodeConfig
from paperaudit.modules.checks.shared.text import paper_text
from paperaudit.modules.core.config.root import Config
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.core.records.repo import Repo
from paperaudit.modules.services.lm.prompt import CHARS_PER_TOKEN

_TASK = 6_000
"""A request's instructions, claims and schema."""
_ANSWER = 4_000


def expected_tokens(paper: Paper, repo: Repo, config: Config) -> tuple[int, int]:
    settings = config.of(CodeConfig)
    text, whole = len(paper_text(paper)) // CHARS_PER_TOKEN, size_of(first_party(repo)) // CHARS_PER_TOKEN
    code = min(whole, settings.code_tokens)
    requests: list[float] = [code + text, code, text]  # the verifier, the code claimer and the paper verifier
    if whole > code:
        requests += [code * FOLLOW_UP_SHARE] * settings.follow_ups
    if settings.rounds:
        requests += [text * 0.8, 0]  # the checklist, then a short exchange
    if settings.sceptic:
        requests.append(text + min(whole, settings.code_tokens * CODE_SHARE))
    return int(sum(requests)) + _TASK * len(requests), _ANSWER * len(requests)
