"""`evaluate`: the code check and its baselines on a dataset of known discrepancies."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from paperaudit.cli import options
from paperaudit.modules.core.errors import InputError

app = typer.Typer()
_METHOD_HELP = "pipeline (the default), a baseline, an ablation, a YAML config or JSON findings. Repeat it to compare."


@app.command()
def evaluate(
    dataset: Annotated[Path, typer.Argument(help="SciCoQA's JSONL, version 1.0 or 1.1.")],
    pairs: Annotated[Path | None, typer.Option("--pairs", help="A folder of NAME/paper.* and NAME/code/.")] = None,
    methods: Annotated[list[str] | None, typer.Option("--method", help=_METHOD_HELP)] = None,
    model: options.Model = None,
    judge: Annotated[str | None, typer.Option("--judge", help="The judge's model, if not the main one.")] = None,
    api_base: options.ApiBase = None,
    batch: options.Batch = None,
    submit: options.Submit = False,
    online: Annotated[bool, typer.Option("--online", help="Download the pairs that --pairs lacks.")] = False,
    out: options.Out = Path("paperaudit-evaluation"),
    config_file: options.ConfigFile = None,
    max_tokens: options.MaxTokens = None,
    max_cost: options.MaxCost = None,
) -> None:
    """Measure recall, precision, F1 and tokens of the code check and its baselines."""
    from paperaudit.modules.evaluation.dataset import read_dataset
    from paperaudit.modules.evaluation.methods import method_configs
    from paperaudit.modules.pipeline.config import override
    from paperaudit.modules.pipeline.run import require_writable
    from paperaudit.modules.results.report.wording import one_line

    config = options.build_config(
        config_file,
        model=model,
        api_base=api_base,
        batch=batch,
        submit=submit,
        max_tokens=max_tokens,
        max_cost=max_cost,
    )
    if config.model.name is None:
        raise InputError("An evaluation needs a model. Give --model.")
    if judge:
        config = override(config, {"model": {"overrides": {"judge": {"name": judge, "api_base": api_base}}}})
    configs = method_configs(methods or ["pipeline"], config)
    found, missing = read_dataset(dataset, pairs, online)
    require_writable(out)
    if missing:
        print(f"Left out, as they are not in --pairs: {', '.join(missing)}", file=sys.stderr)
    from paperaudit.flows.evaluate import run_evaluation

    options.show_progress()
    outcomes, table = run_evaluation(found, configs, config, out)
    if table is None:
        waiting = next(outcome.reason for outcome in outcomes if outcome.status == "pending")
        print(options.batch_advice(config.model) if config.model.batch else waiting, file=sys.stderr)
        raise typer.Exit(options.WAITING)
    print(table, end="")
    troubles = [outcome for outcome in outcomes if outcome.status != "judged"]
    for item in troubles:
        print(one_line(f"{item.paper_id}, {item.method}: {item.status}: {item.reason}"), file=sys.stderr)
    raise typer.Exit(options.FAILED if troubles else options.DONE)
