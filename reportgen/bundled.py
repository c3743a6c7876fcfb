"""Locate the files that ship with the package."""

from pathlib import Path

_PACKAGE = Path(__file__).parent


def _bundled(name: str) -> Path:
    """Find a file inside the package, as a wheel has it, or beside it, as a checkout does."""
    inside = _PACKAGE / name
    return inside if inside.exists() else _PACKAGE.parent / name


EXAMPLE = _bundled("sample_data/iris.csv")
TEMPLATES = _bundled("templates")
LOCALE = _PACKAGE / "locale"
REGULAR_FONT = _PACKAGE / "fonts/SourceSansPro-Regular.ttf"
BOLD_FONT = _PACKAGE / "fonts/SourceSansPro-Bold.ttf"
ITALIC_FONT = _PACKAGE / "fonts/SourceSansPro-It.ttf"
