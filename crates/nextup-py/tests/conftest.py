import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test runs in a folder of its own, with a copy of `examples/data`."""
    shutil.copytree(ROOT / "examples/data", tmp_path / "examples/data")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def harbour(folder):
    return folder / "examples/data/harbour.txt"


@pytest.fixture
def lines(harbour):
    return harbour.read_text().splitlines()


@pytest.fixture
def command():
    """Runs one of the examples, if they are on the path, and returns what it prints."""
    if not shutil.which("ngram"):
        pytest.skip("the examples are not on the path")
    return lambda line: (
        subprocess.run(line.split(), check=True, capture_output=True, text=True).stdout
    )
