import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from reportgen.cli import commands


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working folder but for p.csv."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "p.csv").write_text("actual,predicted\n1,1\n1,0\n0,0\n0,0\n1,1\n")
    return tmp_path


@pytest.fixture
def cli(folder):
    def invoke(*arguments, **settings):
        words = list(map(str, arguments))
        return CliRunner().invoke(commands, words, catch_exceptions=False, **settings)

    return invoke


@pytest.fixture
def process(folder):
    """The command in a process of its own, after running the code in `before`."""

    def run(*arguments, before="", env=None, **settings):
        code = f"{before}\nfrom reportgen.cli import main\nmain()"
        return subprocess.run(
            [sys.executable, "-c", code, *map(str, arguments)],
            env=os.environ | (env or {}),
            **({"capture_output": True, "encoding": "utf-8"} | settings),
        )

    return run
