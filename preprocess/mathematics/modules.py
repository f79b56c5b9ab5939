"""The names of the 56 modules, and of their extrapolation tests."""

from collections.abc import Iterable

from hms_dgl.settings import unknown

# A name that ends in + has a `_composed` module too.
_AREAS = {
    "algebra": "linear_1d+ linear_2d+ polynomial_roots+ sequence_next_term sequence_nth_term",
    "arithmetic": "add_or_sub add_or_sub_in_base add_sub_multiple div mixed mul mul_div_multiple "
    "nearest_integer_root simplify_surd",
    "calculus": "differentiate+",
    "comparison": "closest+ kth_biggest+ pair+ sort+",
    "measurement": "conversion time",
    "numbers": "base_conversion div_remainder+ gcd+ is_factor+ is_prime+ lcm+ list_prime_factors+ place_value+ "
    "round_number+",
    "polynomials": "add coefficient_named collect compose evaluate+ expand simplify_power",
    "probability": "swr_p_level_set swr_p_sequence",
}
MODULES = [
    f"{area}__{name.removesuffix('+')}{ending}"
    for area, names in _AREAS.items()
    for name in names.split()
    for ending in ("", "_composed")[: 1 + name.endswith("+")]
]

_HARDER = {
    "_big": "algebra__polynomial_roots arithmetic__add_or_sub arithmetic__div arithmetic__mul numbers__place_value "
    "numbers__round_number",
    "_longer": "arithmetic__add_sub_multiple arithmetic__mixed arithmetic__mul_div_multiple",
    "_more": "comparison__closest comparison__kth_biggest comparison__sort",
    "_more_samples": "probability__swr_p_level_set probability__swr_p_sequence",
    "": "measurement__conversion",
}
EXTRAPOLATIONS = {module: module + ending for ending, modules in _HARDER.items() for module in modules.split()}

# Few enough to learn on a small machine. They span the areas, and five have an extrapolation test.
DEFAULT = [
    "algebra__linear_1d",
    "arithmetic__add_or_sub",
    "arithmetic__mixed",
    "calculus__differentiate",
    "comparison__closest",
    "comparison__pair",
    "numbers__place_value",
    "numbers__round_number",
]


def checked_modules(words: Iterable[str]) -> list[str]:
    """Sorted, and each once. Commas may part them, and `all` stands for the 56."""
    names = {name for word in words for name in word.replace(",", " ").split()}
    for name in sorted(names - {*MODULES, "all"}):
        raise unknown("module", name, MODULES)
    return sorted(MODULES if "all" in names else names or DEFAULT)
