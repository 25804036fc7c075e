"""A small finished audit, for tests of what stores or lists audits."""

from builders import make_paper, make_repo

from paperaudit.modules.core.records.audit import Audit, CheckStatus, CodeSummary, PaperSummary
from paperaudit.modules.core.records.bundle import Bundle
from paperaudit.modules.core.records.evidence import CodeEvidence, PaperEvidence, RegionEvidence
from paperaudit.modules.core.records.finding import Finding


def stored_finding(**fields):
    evidence = (
        PaperEvidence(page=1, quote="We train for 20 epochs."),
        CodeEvidence(path="train.py", line=1, end_line=1, quote="epochs = 2"),
        RegionEvidence(page=1, bbox=(1, 2, 3, 4)),
    )
    defaults = {"id": "f1", "check": "code", "rule": "setting", "type": "conflict", "severity": "error"}
    texts = {"source": "rule", "observation": "The épochs differ.", "suggestion": "Use 20.", "evidence": evidence}
    return Finding(**defaults | texts | fields)


def stored_bundle(paper_id="p", sentence="We train for 20 epochs.", **fields):
    paper, repo = make_paper(sentence), make_repo({"train.py": "epochs = 2"})
    parts = dict.fromkeys(("sections", "figures", "tables", "references"), ())
    summary = PaperSummary(title=paper.title, file="paper.pdf", format="pdf", digest=paper.digest, pages=1, **parts)
    defaults = {
        "code": CodeSummary(digest=repo.digest, files=1),
        "checks": (CheckStatus(name="code", level=2, status="ran"),),
    }
    return Bundle(
        audit=Audit(version="0", paper_id=paper_id, paper=summary, **defaults | fields), paper=paper, repo=repo
    )
