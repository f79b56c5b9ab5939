from fractions import Fraction
from itertools import permutations

import pint
import pytest

from hms_dgl.text.units import factor, find_unit, units, units_spelled


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("Feet", "foot"),
        ("sq. cm", "square centimeter"),
        ("cm²", "square centimeter"),
        ("m3", "cubic meter"),
        ("square metres", "square meter"),
        ("平方公里", "square kilometer"),
        ("公斤", "kilogram"),
        ("mL", "milliliter"),
        ("lbs.", "pound"),
        ("pounds", "pound"),
        ("ounces", "ounce"),
        ("tons", "ton"),
        ("吨", "tonne"),
        ("$", "dollar"),
        ("pennies", "penny"),
    ],
)
def test_a_unit_is_found_by_its_spelling(spelling, name):
    assert find_unit(spelling).name == name


def test_a_kind_decides_between_the_units_of_one_spelling():
    assert [unit.name for unit in units_spelled("分")] == ["minute", "fen"]
    assert find_unit("分", "money").name == "fen"
    assert find_unit("oz", "volume").name == "fluid ounce"
    assert find_unit("km", "mass") is None
    assert find_unit("buses") is None


@pytest.mark.parametrize(
    ("source", "target", "value"),
    [
        ("year", "months", 12),
        ("year", "weeks", 52),
        ("year", "days", 365),
        ("month", "days", 30),
        ("month", "weeks", 4),
        ("decade", "weeks", 520),
        ("year", "hours", 8760),
        ("ton", "pounds", 2000),
        ("quarter", "nickels", 5),
        ("$", "dimes", 10),
        ("dozen", "pairs", 6),
        ("元", "角", 10),
        ("万元", "元", 10000),
        ("千克", "斤", 2),
        ("公里", "里", 2),
        ("公顷", "亩", 15),
        ("平方千米", "公顷", 100),
        ("立方米", "升", 1000),
    ],
)
def test_factors_are_schools_both_ways(source, target, value):
    assert factor(find_unit(source), find_unit(target)) == value
    assert factor(find_unit(target), find_unit(source)) == Fraction(1, value)


@pytest.mark.parametrize(("source", "target"), [("m", "m2"), ("kg", "l"), ("$", "元"), ("day", "dozen")])
def test_unlike_units_have_no_factor(source, target):
    assert factor(find_unit(source), find_unit(target)) is None


def test_factors_agree_with_pint():
    registry = pint.UnitRegistry()
    known = {}
    for unit in units().values():
        # Pint's months and years are an astronomer's, and its acre a surveyor's.
        if unit.kind not in ("money", "count") and unit.system != "chinese" and unit.root != "month":
            name = unit.name.replace("fluid ", "fluid_").replace("acre", "(43560 * foot**2)")
            known[unit] = registry.Quantity(f"1 * {name}")
    assert len(known) > 50
    for source, target in permutations(known, 2):
        if known[source].is_compatible_with(known[target]):
            expected = (known[source] / known[target]).to("dimensionless").magnitude
            assert float(factor(source, target)) == pytest.approx(expected, rel=1e-9), (source, target)
        else:
            assert factor(source, target) is None
