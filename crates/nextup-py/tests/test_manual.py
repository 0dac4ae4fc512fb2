"""The snippets of the manual run, and all that is public has a docstring."""

import importlib.util
import inspect
import re
import subprocess
import sys
from pathlib import Path

import nextup
import nextup.kenlm
import pytest

MANUAL = (Path(__file__).parents[1] / "README.md").read_text()
SNIPPETS = re.findall(r"```python\n(.*?)```", MANUAL, flags=re.DOTALL)


def run(snippet):
    Path("snippet.py").write_text(snippet)
    subprocess.run([sys.executable, "snippet.py"], check=True, timeout=600)


@pytest.mark.parametrize("snippet", SNIPPETS, ids=range(len(SNIPPETS)))
def test_snippet(snippet):
    for package in "pyspark", "torch":
        if f"from {package}" in snippet and not importlib.util.find_spec(package):
            pytest.skip(f"{package} is not installed")
    run(SNIPPETS[0])
    run(snippet)


@pytest.mark.parametrize("module", [nextup, nextup.kenlm])
def test_docstrings(module):
    for name in module.__all__:
        item = getattr(module, name)
        assert item.__doc__, name
        for member, value in vars(item).items() if inspect.isclass(item) else ():
            if not member.startswith("_") and not isinstance(value, int):
                assert getattr(item, member).__doc__, f"{name}.{member}"
