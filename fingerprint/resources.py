"""The strategies and templates that ship with the tool."""

from pathlib import Path


def bundled(folder: str) -> Path:
    """`strategies` or `templates`: inside an installed wheel, otherwise in the checkout."""
    package = Path(__file__).parent
    packaged = package / "_data" / folder
    return packaged if packaged.is_dir() else package.parent / folder
