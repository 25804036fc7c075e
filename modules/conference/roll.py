"""The papers that the source listed at the last run, kept so that no view needs the source."""

from pydantic import ValidationError

from paperaudit.modules.conference.layout import Layout
from paperaudit.modules.conference.records import Listed, Roll
from paperaudit.modules.core.atomic import write_atomic
from paperaudit.modules.core.errors import InputError

_FILE = "roll.json"


def write_roll(layout: Layout, roll: Roll) -> None:
    write_atomic(layout.state / _FILE, roll.model_dump_json())


def read_roll(layout: Layout) -> Roll:
    try:
        return Roll.model_validate_json((layout.state / _FILE).read_bytes())
    except FileNotFoundError:
        return _of_first_release(layout)
    except ValidationError as error:
        raise InputError(f"{layout.state / _FILE} is damaged. Run `paperaudit conference` again.") from error


def _of_first_release(layout: Layout) -> Roll:
    """It kept the list in its table alone, and wrote none if its first run was cut off."""
    if not (table := layout.out / "papers.parquet").exists():
        return Roll(name=layout.out.name, papers=tuple(Listed(id=name) for name in layout.with_outcomes()))
    import pyarrow.parquet as pq

    rows = pq.ParquetFile(table).read(columns=["paper_id", "title"]).to_pylist()
    roll = Roll(name=layout.out.name, papers=tuple(Listed(id=row["paper_id"], title=row["title"]) for row in rows))
    write_roll(layout, roll)
    return roll
