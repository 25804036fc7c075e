import pytest
from hypothesis import given
from hypothesis import strategies as st

from paperaudit.modules.core.numbers import Printed, find_logged, find_numbers


@pytest.mark.parametrize(
    ("text", "value", "decimals"),
    [
        ("12,408", 12408, 0),
        ("1,204.5", 1204.5, 1),
        ("−.41", -0.41, 2),
        ("3×10^-4", 3e-4, 4),
        ("2.5 · 10⁻³", 2.5e-3, 4),
        ("1e-3", 1e-3, 3),
        ("2^10", 1024, 0),
        ("1.2M", 1.2e6, -5),
        ("twenty-five", 25, 0),
        ("92.1%", 92.1, 1),
    ],
)
def test_numbers_as_people_write_them(text, value, decimals):
    (number,) = find_numbers(f"It is {text} here, in ResNet-50.")
    assert (number.text, number.value, number.decimals, number.start) == (text, value, decimals, 6)


def test_numbers_as_programs_print_them():
    found = find_logged("epoch2 acc=91.20 % loss 3.5e-04 took 0.93s 1,0.5")
    assert [number.fraction for number in found] == [0.912, 3.5e-4, 0.93, 1, 0.5]
    assert found[1].decimals == 5


@given(st.floats(-1e6, 1e6), st.integers(0, 6), st.sampled_from("fe"))
def test_a_printed_number_stands_for_its_value(value, decimals, style):
    assert Printed.read(f"{value:.{decimals}{style}}").fits(value - 1e-9, value + 1e-9)
