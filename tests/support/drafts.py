"""A small project that is edited and audited again. Its model and its runs are stand-ins, which test wiring only."""

from paperaudit.modules.checks.base import CLAIMS
from paperaudit.modules.checks.reproduction.comparing.run import Run
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.plan import PlanEntry, Target
from paperaudit.modules.core.records.result import Result
from paperaudit.modules.pipeline.assemble import assemble
from paperaudit.modules.pipeline.config import load_config
from paperaudit.modules.pipeline.executor import in_threads, run_graph
from paperaudit.modules.pipeline.inputs import read_inputs
from paperaudit.modules.pipeline.record.folder import claim, publish
from paperaudit.modules.pipeline.request import Request
from paperaudit.modules.pipeline.run import open_context
from paperaudit.modules.rerun.deciding import gate
from paperaudit.modules.rerun.deciding.study import Study

THEOREM = "Every tide is higher than the one before it."
RESULT = "Our model reaches a test accuracy of 91.5% on the benchmark."
PAPER = f"""# Counting tides with a small model

## Method

We train with a learning rate of 0.01, a momentum of 0.85 and a weight decay of 0.003.
We recieve the data from a gauge in the harbour. {THEOREM}

## Results

{RESULT}
"""
CHECKS = ["code", "writing", "theory", "reproduction"]
PLANNED = "planned"


class Project:
    def __init__(self, folder):
        self.paper, self.code, self.out = folder / "paper.md", folder / "code", folder / "out"
        self.code.mkdir()
        self.paper.write_text(PAPER)
        self.set_rate("0.1")
        (self.code / "score.py").write_text("print('done')\n")

    def set_rate(self, value):
        arguments = f"model.parameters(), lr={value}, momentum=0.85, weight_decay=0.003"
        text = f"import torch\n\noptimizer = torch.optim.SGD({arguments})\n"
        (self.code / "train.py").write_text(text)
        (self.code / "README.md").write_text("```sh\npython train.py\n```\n")

    def edit(self, old, new):
        assert old in self.paper.read_text()
        self.paper.write_text(self.paper.read_text().replace(old, new))

    def audit(self, model=None, subfolder=None, setup=(), **config):
        """`model` is `finds`, `silent`, `pending` or `failed`."""
        config = load_config(overrides={"checks": CHECKS} | config)
        request = Request(paper=str(self.paper), code=str(self.code), subfolder=subfolder, config=config, out=self.out)
        paper, repo = read_inputs(request)
        with claim(self.out, paper):
            with open_context(request, paper, repo) as context, in_threads(context) as submit:
                results = run_graph(context, submit)
            results |= _answers(model, context.anchors, setup) if model else {}
            return publish(assemble(request, paper, repo, results), self.out).audit

    def decide(self, approved=True, entry=PLANNED):
        study = Study(self.out)
        answer = gate.Answer(approved=approved, by="Ada", via="command line")
        gate.decide(study, gate.offer_of(study, study.entry(entry)), answer)
        study.publish()

    def run(self, printed="test accuracy: 71.5", entry=PLANNED):
        """Whether it was run."""
        study = Study(self.out)
        if (now := study.entry(entry)).state != "approved":
            return False
        with study.ledger.using(now.approval) as first:
            if first:
                (folder := study.ledger.run_folder(now.approval)).mkdir(parents=True, exist_ok=True)
                (log := folder / "run.log").write_text(printed)
                study.ledger.save_run(now.approval, Run(failure=None, log=log.relative_to(study.out).as_posix()))
        study.publish()
        return first


def of_check(audit, check):
    return [finding for finding in audit.findings if finding.check == check]


def _answers(model, anchors, setup):
    if model in ("pending", "failed"):
        return dict.fromkeys((CLAIMS, "theory.roles", "reproduction.roles"), Result(status=model, reason="no answer"))
    findings, plan = [], []
    if model == "finds" and (quote := anchors.find(THEOREM)):
        words = {"observation": "Tides also fall.", "suggestion": "Weaken it."}
        findings = [Finding(check="theory", rule="proof", severity="error", source="model", evidence=(quote,), **words)]
    if model == "finds":
        target = Target(name="test accuracy", value="91.5", evidence=anchors.find(RESULT), label="test accuracy")
        recipe = {"setup": setup, "commands": ("python score.py",)}
        plan = [PlanEntry(id=PLANNED, title="Score", source="model", targets=(target,), **recipe)]
    return {CLAIMS: Result(), "theory.roles": Result(findings=findings), "reproduction.roles": Result(plan=plan)}
