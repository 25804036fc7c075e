import random

import pytest
from stated_and_used import paper_of

from paperaudit.modules.checks.code.settings.stated.reader import Stated
from paperaudit.modules.checks.code.settings.stated.values import find_values
from paperaudit.modules.checks.code.settings.vocabulary import load_vocabulary
from paperaudit.modules.core.config.limits import Limits

VOCABULARY = load_vocabulary(None, Limits())


def statements(text, table=()):
    return [item for item in Stated(paper_of(text, table), VOCABULARY).statements if item.term]


@pytest.mark.parametrize(
    ("text", "kind", "numbers"),
    [
        ("3×10⁻⁴", "number", (3e-4,)),
        ("3 × 10^-4", "number", (3e-4,)),
        ("5 · 10^(−4)", "number", (5e-4,)),
        ("3e-4", "number", (3e-4,)),
        ("3e−4", "number", (3e-4,)),
        ("1M", "number", (1e6,)),
        ("1.5 million", "number", (1.5e6,)),
        ("10,000", "number", (1e4,)),
        ("10%", "number", (0.1,)),
        ("twenty", "number", (20,)),
        ("2^16", "number", (65536,)),
        ("224×224", "number", (224,)),
        ("N(0, 0.2)", "number", (0.2,)),
        ("32 and 64", "list", (32, 64)),
        ("{1e-5, 3e-5, 5e-5}", "list", (1e-5, 3e-5, 5e-5)),
        ("80/20", "list", (0.8, 0.2)),
        ("0.1 to 0.5", "range", (0.1, 0.5)),
    ],
)
def test_values_are_read_as_people_write_them(text, kind, numbers):
    (value,) = find_values(f"It is {text} here.")
    assert (value.kind, value.numbers) == (kind, numbers)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The batch size and learning rate are 32 and 0.1, respectively.", {"batch size": 32, "learning rate": 0.1}),
        ("We use a batch size of 32 and 100 epochs.", {"batch size": 32, "epochs": 100}),
        ("The temperature τ in Eqn.(1) is set as 0.07 [61].", {"temperature": 0.07}),
        ("We use 0.5 (dropout rate) and 16 (number of hidden units).", {"dropout": 0.5, "hidden size": 16}),
        ("We set the learning rate to 1e-3, the weight decay to 0.01.", {"learning rate": 1e-3, "weight decay": 0.01}),
        ("We use β_1 = 0.9 and β_2 = 0.98.", {"beta1": 0.9, "beta2": 0.98}),
        ("We use (β_1, β_2) = (0.9, 0.98).", {"beta1": 0.9, "beta2": 0.98}),
        ("We train with lr=2e-5 and batch_size=16.", {"learning rate": 2e-5, "batch size": 16}),
        ("We apply a 0.1 dropout rate.", {"dropout": 0.1}),
        ("We apply dropout (p = 0.3) after each layer.", {"dropout": 0.3}),
        ("Dropout with a probability of 0.2 follows.", {"dropout": 0.2}),
        ("The learning rate starts at 0.1.", {"learning rate": 0.1}),
        ("We use a learning rate (LR) of 0.1.", {"learning rate": 0.1}),
        ("The learning rate of the encoder is 5e-5.", {"learning rate": 5e-5}),
        ("We set the number of epochs to 30.", {"epochs": 30}),
        ("The maximum number of training epochs is 30.", {"epochs": 30}),
        ("The hidden dimension d is 256.", {"hidden size": 256}),
        ("Inputs are truncated to 128 tokens.", {"sequence length": 128}),
        ("We use 5-fold cross-validation.", {"folds": 5}),
        ("We train word vectors with a window size of 5.", {"window size": 5}),
        ("We use a small weight decay, 10^-5 in this case.", {"weight decay": 1e-5}),
        ("Table 3 lists the learning rates.", {}),
    ],
)
def test_sentences(text, expected):
    assert {item.term: item.value.numbers[0] for item in statements(text)} == expected


def test_each_value_has_its_own_scope():
    found = statements("We use a learning rate of 0.1 for CIFAR-10 and 0.01 for ImageNet.")
    assert [(item.term, item.value.numbers, item.scope) for item in found] == [
        ("learning rate", (0.1,), "CIFAR-10"),
        ("learning rate", (0.01,), "ImageNet"),
    ]


def test_a_name_between_rows_holds_for_its_block():
    table = ["Model | Task | A1 | B2", " | Batch size | 16 | 32", "Small | | | ", " | Epochs | 3 | 4"]
    table += [" | Batch size | 4 | 8", "Large | | | ", " | Epochs | 5 | 6"]
    scopes = {item.value.text: item.scope for item in statements("", table)}
    assert (scopes["32"], scopes["5"]) == ("Small B2", "Large A1")


def test_any_text_gives_values_that_lie_in_it():
    rng = random.Random(4)
    bits = ["0", "1", "10", "2", ".5", "e", "-", "^", "×", "(", ")", "[", "]", ", ", " and ", "/", ":", "%", "k", " "]
    bits += ["learning rate of ", " epochs", "β_1 = ", "N", " to ", "İ", "⁻⁴", "999", "for X "]
    lines = ["".join(rng.choices(bits, k=rng.randint(1, 25))) for _ in range(1500)]
    paper = paper_of("\n".join(lines))
    found = Stated(paper, VOCABULARY).statements
    assert len(found) > 100
    assert all(item.value.text in paper.passages[item.passage].text for item in found if item.value.numbers)
