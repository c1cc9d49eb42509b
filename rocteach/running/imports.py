"""What a notebook imports, read as text."""

import re
import sys

_STATEMENT = re.compile(
    r"(?:^|[;:])[ \t]*(?:from[ \t]+(\w+)[\w.]*[ \t]+import\b|import[ \t]+([\w., \t]+))", re.M
)
_BY_NAME = re.compile(r"""(?:\b(?:__import__|import_module)\(\s*["']|^%load_ext +)(\w+)""", re.M)
_USUAL = (
    "np pd plt sns sp px go nb xgb sm numpy pandas matplotlib seaborn scipy sklearn sympy numba "
    "stats metrics integrate tqdm Counter defaultdict namedtuple deque Fraction Decimal reduce "
    "partial lru_cache dataclass accumulate chain combinations groupby product pairwise "
    "bisect_left bisect_right itemgetter sqrt isclose inf nan List Tuple Dict Optional njit jit"
)


def imported_modules(source: str) -> set[str]:
    """The top-level names of the modules that a cell imports, wherever in it."""
    source = re.sub("#.*", "", source)
    found = set(_BY_NAME.findall(source))
    for origin, listed in _STATEMENT.findall(source):
        found.update([origin] if origin else re.findall(r"(?:^|,)\s*(\w+)", listed))
    return found


def is_usually_imported(name: str) -> bool:
    """Whether a name that nothing defines probably came from an import that has been deleted."""
    return name in sys.stdlib_module_names or name in _USUAL.split()
