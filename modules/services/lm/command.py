"""A command as the model: the question goes to its standard input, and the answer is what it prints."""

import re
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from paperaudit.modules.core.errors import InputError, PendingError, TooLongError
from paperaudit.modules.core.interruption import pause
from paperaudit.modules.services.lm.choice import Choice
from paperaudit.modules.services.lm.faults import PassingError, brief, refusal
from paperaudit.modules.services.lm.presets import IMAGE, command_line
from paperaudit.modules.services.lm.prompt import Question
from paperaudit.modules.services.lm.reply import NoVisionError, Reply, estimated

_POLL_SECONDS = 0.1
_MOST_BYTES = 50_000_000
_LAST_LINES = 3
# Coding clients attach the file that follows an @, with or without tools. They get a look-alike.
_INERT_AT = "\uff20"
_USED_UP = re.compile(r"usage limit|hit your .{0,20}limit|limit reached|quota|rate.?limit", re.I)
_MISUSED = re.compile(
    r"not logged in|/login|log in|sign in|auth method|authenticat|unauthorized|api key|credit balance"
    r"|unknown (?:option|argument)|(?:unexpected|unrecognized) argument",
    re.I,
)


def send(choice: Choice, question: Question, timeout: float) -> Reply:
    words = command_line()
    if question.images and not any(IMAGE in word for word in words):
        raise NoVisionError(f"{choice.name} takes no images")
    with TemporaryDirectory(prefix="paperaudit-") as scratch:
        folder = Path(scratch)
        text = "\n\n".join(filter(None, [question.system, question.text]))
        (folder / "in").write_text(text.replace("@", _INERT_AT), encoding="utf-8")
        images = [folder / f"image-{number}.png" for number in range(1, len(question.images) + 1)]
        for image, png in zip(images, question.images, strict=True):
            image.write_bytes(png)
        status = _run([filled for word in words for filled in _filled(word, images)], folder, timeout)
        out, err = ((folder / name).read_text(encoding="utf-8", errors="replace") for name in ("out", "err"))
    if status:
        raise _failure(choice, status, out, err)
    return estimated(question, re.sub(rf"{_INERT_AT}|\\u[fF]{{2}}20", "@", out))


def _filled(word: str, images: list[Path]) -> list[str]:
    return [word.replace(IMAGE, str(image)) for image in images] if IMAGE in word else [word]


def _run(words: list[str], folder: Path, timeout: float) -> int:
    (empty := folder / "work").mkdir()
    out, err, end = folder / "out", folder / "err", time.monotonic() + timeout
    with (folder / "in").open("rb") as stdin, out.open("wb") as stdout, err.open("wb") as stderr:
        try:
            process = subprocess.Popen(words, cwd=empty, stdin=stdin, stdout=stdout, stderr=stderr)
        except OSError as error:
            raise InputError(f"The model's command {words[0]} does not start: {error.strerror}.") from error
    try:
        while (status := process.poll()) is None:
            if time.monotonic() > end:
                raise PassingError(f"it took more than {timeout:g} s (model.timeout_seconds)")
            if out.stat().st_size + err.stat().st_size > _MOST_BYTES:
                raise PassingError("it printed without end")
            pause(_POLL_SECONDS)
    finally:
        if process.poll() is None:
            _kill(process)
    return status


def _kill(process: subprocess.Popen[bytes]) -> None:
    """It shares our process group, so that whatever ends an audit ends it too. Its children are found by descent."""
    import psutil

    with suppress(psutil.Error):
        for child in psutil.Process(process.pid).children(recursive=True):
            with suppress(psutil.Error):
                child.kill()
    process.kill()
    process.wait()


def _failure(choice: Choice, status: int, out: str, err: str) -> Exception:
    """Only the last lines count, as a client may echo the question first."""
    said = " ".join(brief(line) for text in (err, out) for line in text.strip().splitlines()[-_LAST_LINES:])
    if isinstance(error := refusal(choice.name, said, images=False), TooLongError):
        return error
    if _USED_UP.search(said):
        return PendingError(f"{choice.name} is at its usage limit; repeat the command later ({said})")
    if _MISUSED.search(said):
        return InputError(f"{choice.name} ended with status {status}: {said} Try the command by itself.")
    return PassingError(f"it ended with status {status}: {said}")
