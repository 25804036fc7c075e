import random
import re

import pymupdf
from builders import make_paper, make_repo

from paperaudit.modules.checks.code.logic.view import Viewer
from paperaudit.modules.checks.code.roles.citing import Lookup
from paperaudit.modules.checks.code.showing.excerpts import Excerpts
from paperaudit.modules.checks.code.showing.formulas import formula_images
from paperaudit.modules.checks.code.showing.requests import serve
from paperaudit.modules.core.records.paper import Passage, Place

DRESSED = '''# Copyright the authors.
# Use it freely.
def f(x):
    """One.
    Two.
    Three.
    Four.
    """
    # Halve it.
    if x:
        print("odd")
    plt.xlabel("x")
    print(best)
    return x / 2
'''
STEPS = [f"    x = step{n}(x)" for n in range(30)]


def numbers(text):
    return [int(number) for number in re.findall(r"^(\d+)\|", text, re.MULTILINE)]


def test_boilerplate_is_left_out_until_it_is_read():
    viewer = Viewer(make_repo({"a.py": DRESSED}))
    view = viewer.view(4_000, ["halve"])
    assert (view.whole, numbers(view.text)) == (True, [3, 4, 5, 6, 8, 9, 10, 11, 13, 14])
    more = Excerpts(viewer.listing, 1_000, view.excerpts)
    serve(viewer.index, [Lookup(tool="read", argument="a.py:1-8")], more, 1_000)
    assert numbers(more.text()) == [1, 2, 7]


def test_a_copy_always_shows_where_it_differs():
    chance = random.Random(0)
    for _ in range(30):
        changed, at = list(STEPS), chance.randrange(len(STEPS))
        changed[at : at + 1] = chance.choice([["    x = -x"], [], ["    x = -x", STEPS[at]]])
        files = {name: "\n".join(["def f(x):", *body]) for name, body in (("a.py", STEPS), ("b.py", changed))}
        view = Viewer(make_repo(files)).view(8_000, ["step"])
        assert (view.whole, "… as in" in view.text, len(numbers(view.text)) < 46) == (True, True, True)
        assert all(view.excerpts.shows(name, min(at + 2, text.count("\n") + 1)) for name, text in files.items())


def test_a_small_room_goes_to_the_code_that_the_paper_speaks_of():
    files = {f"io{n}.py": f"def save{n}(x):\n" + f"    write{n}(x)\n" * 40 for n in range(30)}
    files["z.py"] = "def normalized_error(e):\n    return (e - best) / (median - best)\n"
    view = Viewer(make_repo(files)).view(2_500, ["We report the normalised errors."])
    assert (view.whole, view.excerpts.has("z.py"), len(view.text) <= 2_500) == (False, True, True)


def test_a_read_finds_a_function_by_name_and_says_where_it_was_cut():
    viewer = Viewer(make_repo({"a.py": "\n".join(["def f(x):", *STEPS, "def g():", "    return 1"])}))
    excerpts = Excerpts(viewer.listing, 300)
    lookups = [Lookup(tool="read", argument=argument) for argument in ("a.py:g", "a.py:f")]
    first, second = serve(viewer.index, lookups, excerpts, 300)
    assert (first, excerpts.has("a.py", 32, 33)) == ("read a.py:g: shown", True)
    assert f"shown up to line {numbers(excerpts.text())[-3] + 1}," in second


def test_formulas_are_pasted_on_few_images(tmp_path):
    with pymupdf.open() as document:
        document.new_page().insert_text((100, 110), "y = x")
        document.save(tmp_path / "p.pdf")
    places = [Place(page=1, boxes=((90, top, 300, top + 30),)) for top in (95, 300)] * 10
    equations = [Passage(text="y = x", kind="equation", place=place) for place in places]
    paper = make_paper(*equations, *["Words."] * 5, source=str(tmp_path / "p.pdf"))
    images = formula_images(paper)
    assert (len(images), min(pymupdf.Pixmap(images[0]).samples)) == (2, 0)
    assert (formula_images(paper, [0]), formula_images(paper, [24])) == (images, [])
