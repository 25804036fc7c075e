import random
import shlex

import pytest

from paperaudit.modules.inputs.code.shell import read_shell


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("python a.py --name 'x y' > log 2>&1 &", [("python", "a.py", "--name", "x y")]),
        ("nohup time python a.py | tee log; ls # done", [("python", "a.py"), ("tee", "log"), ("ls",)]),
        ("python a.py \\ \n  --lr=0.1", [("python", "a.py", "--lr=0.1")]),
        ("python a.py --data <your data> --lr 1", [("python", "a.py", "--data", "<your data>", "--lr", "1")]),
        ('A="--lr 1"\nB=x\npython a.py $A "$B ${B}y" $1', [("python", "a.py", "--lr", "1", "x xy", "$1")]),
        ("LR=${1:-0.1}\npython a.py --lr $LR", [("python", "a.py", "--lr", "0.1")]),
        ("cat <<E\npython a.py\nE", [("cat",)]),
    ],
)
def test_argv(text, expected):
    assert [found.argv for found in read_shell(text)] == expected


def test_folder_and_environment():
    first, second = read_shell("export A=1\n(cd src && B=2 python a.py)\ncd x; cd ../y\nenv C=3 python b.py")
    assert (first.cwd, first.env, first.line) == ("src", {"A": "1", "B": "2"}, 2)
    assert (second.cwd, second.env) == ("y", {"A": "1", "C": "3"})


@pytest.mark.parametrize(
    "start",
    ["for s in 1 2 3", "for s in {1..3}", "for s in $(seq 3)", "for ((s=1; s<4; s++))", "a=(1 2 3); for s in ${a[@]}"],
)
def test_a_loop_gives_a_word_several_values(start):
    (found,) = read_shell(f"{start}\ndo\npython a.py $s\ndone")
    assert [(item.text, item.line) for item in found.words[2]] == [("1", 1), ("2", 1), ("3", 1)]


def test_a_branch_adds_a_value():
    found = read_shell("x=1\nif true; then\nx=2\nfi\nrun $x $y")[-1]
    assert {item.text for item in found.words[1]} == {"1", "2"}
    assert not found.words[2][0].known


def test_quoted_words_come_back():
    rng = random.Random(1)
    for _ in range(200):
        argv = ["run", *("".join(rng.choices("ab $\"'é;&=-", k=rng.randint(1, 6))) for _ in range(3))]
        assert [list(found.argv) for found in read_shell(shlex.join(argv))] == [argv]


def test_any_text_is_read():
    rng = random.Random(2)
    bits = [
        "a",
        "=",
        "+=",
        "$a",
        "${",
        "}",
        "(",
        ")",
        '"',
        "'",
        " ",
        "\n",
        "for a in ",
        "; do ",
        "done",
        "`",
        "\\",
        "é",
    ]
    for _ in range(500):
        assert all(found.argv for found in read_shell("".join(rng.choices(bits, k=25))))
