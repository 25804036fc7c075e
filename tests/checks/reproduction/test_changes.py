import pytest

from paperaudit.modules.checks.reproduction.comparing.changes import caveats, shortens
from paperaudit.modules.checks.reproduction.comparing.given import Given
from paperaudit.modules.checks.reproduction.documents import command_for
from paperaudit.modules.core.records.plan import Recipe
from paperaudit.modules.core.records.repo import SourceFile


def patch(old, new):
    return f"--- a/run.py\n+++ b/run.py\n@@ -1 +1 @@\n-{old}\n+{new}\n"


@pytest.mark.parametrize(
    ("old", "new", "harmless"),
    [
        ("from sklearn.externals import joblib", "import joblib", True),
        ("x = y.astype(np.float)", "x = y.astype(float)", True),
        ('load("/home/me/data/a.csv")', 'load("data/a.csv")', True),
        ('setwd("~/paper")', "", True),
        ('load("test.csv")', 'load("train.csv")', False),
        ("score = hits.mean()", "score = hits.max()", False),
        ("from metrics import f1", "from metrics import recall as f1", False),
        ("return right / total", "return right / total + 0.1", False),
    ],
)
def test_a_patch_is_told_from_one_for_compatibility(old, new, harmless):
    assert (caveats(Recipe(patch=patch(old, new)), None) == []) == harmless


def test_fewer_epochs_shorten_a_run():
    assert shortens(patch("epochs = 90", "epochs = 2"))
    assert not shortens(patch("for step in xrange(9):", "for step in range(9):"))


@pytest.mark.parametrize(
    ("line", "plain"),
    [
        ("cd src && python train.py --seed 1 2>&1", True),
        ("uv pip install 'numpy>=1.2' 'scipy<2'", True),
        (command_for(SourceFile(path="a.Rmd", language="r", role="experiment", text="")), True),
        ("sed -i s/mean/max/ score.py", False),
        ("python -c 'print(183 / 2)'", False),
        ("python make.py > score.py", False),
        ("cat results.csv", False),
    ],
)
def test_the_explorers_own_code_is_noted(line, plain):
    assert (caveats(Recipe(commands=(line,)), Recipe()) == []) == plain


@pytest.mark.parametrize(
    ("line", "plain", "from_a_person"),
    [
        ("python fit.py > log.txt && cat scores.csv", True, True),
        (": > ./renv/activate.R", True, True),
        (command_for(SourceFile(path="a.Rmd", language="r", role="experiment", text="")), True, True),
        (command_for(SourceFile(path="a.Rnw", language="r", role="experiment", text="")), True, True),
        ("sed -n 1,9p scores.csv", True, True),
        ("sed -E -i s/mean/max/ score.py", False, False),
        ("sed s/mean/max/ score.py > best.py", False, False),
        ("perl -pi -e s/mean/max/ score.R", False, False),
        ("python -u -c 'import fit; print(max(fit.scores()))'", False, True),
        ("Rscript - <<END", False, True),
    ],
)
def test_a_planned_line_that_changes_the_code_is_noted_like_a_patch(line, plain, from_a_person):
    assert (caveats(Recipe(commands=(line,)), None, planner=True) == []) == plain
    assert (caveats(Recipe(commands=(line,)), None) == []) == from_a_person


def test_raw_data_that_holds_a_number_by_chance_is_no_source():
    data = " ".join(f"{value / 1000:.3f}" for value in range(1000))
    given = Given.of({"a.py": "x = 0.9153  # was 0.777"}, {"raw.csv": data, "stored.txt": "0.66612"})
    assert given.sources(["91.5", "0.777", "0.666"]) == {"91.5": "a.py", "0.666": "stored.txt"}
