"""A card that changes while a run is updating it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from huggingface_hub import ModelCard

import reportgen
from reportgen import api
from reportgen.documents.files import write_all
from reportgen.errors import OutputError

# Each process stops before it writes until all have read the card and made their pages.
CARD_RUN = """
import os, sys
from reportgen import api
from reportgen.cli import main
write_all = api.results.write_all
def together(*arguments):
    os.write(1, os.linesep.encode())  # The command hides what is printed.
    sys.stdin.read()
    write_all(*arguments)
api.results.write_all = together
main()
"""
COUNTING = """
import pathlib, sys
from reportgen.documents.files import write_all
print("ready", flush=True)
sys.stdin.read()
for _ in range(40):
    write_all({pathlib.Path("new/count"): lambda old: b"%d" % (int(old or 0) + 1)})
"""


def run_together(script, arguments, meanwhile=lambda: None):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    runs = [subprocess.Popen([sys.executable, "-c", script, *each], **pipes) for each in arguments]
    for run in runs:
        run.stdout.readline()
    meanwhile()
    for run in runs:
        run.stdin.close()
    for run in runs:
        with run:
            assert run.wait(120) == 0


def test_every_runs_entry_and_the_authors_edit_survive(folder):
    card, names = folder / "README.md", ["one", "two", "three"]
    card.write_text("Before.\n")
    for name in names:
        (folder / f"{name}.toml").write_text(f'[dataset]\nname = "{name}"')
    run_together(
        CARD_RUN,
        [["card", "p.csv", "--about", f"{name}.toml", "-o", "README.md"] for name in names],
        lambda: card.write_text("Before.\n\nMeanwhile.\n"),
    )
    assert {each.dataset_name for each in ModelCard.load(card).data.eval_results} == set(names)
    assert "Before.\n\nMeanwhile.\n" in card.read_text("utf-8")
    assert all(f"## Results on {name}\n" in card.read_text("utf-8") for name in names)
    assert len(list((folder / "README_figures").iterdir())) == len(names)
    assert not list(folder.glob(".*"))


def test_no_update_is_lost_among_many(folder):
    run_together(COUNTING, [[]] * 4)
    assert {path.name: path.read_text() for path in (folder / "new").iterdir()} == {"count": "160"}


def test_an_edit_saved_under_the_lock_survives(folder, monkeypatch):
    edits = ["edited"]
    monkeypatch.setattr(os, "fsync", lambda _: edits and Path("a").write_text(edits.pop()))
    write_all({Path("a"): lambda old: (old or b"") + b" and updated"})
    assert Path("a").read_text() == "edited and updated"
    assert sorted(path.name for path in folder.iterdir()) == ["a", "p.csv"]


def test_a_file_that_never_rests_is_left_to_its_writer(folder, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: Path("a").write_bytes(os.urandom(8)))
    with pytest.raises(OutputError, match="keeps changing"):
        write_all({Path("b"): b"", Path("a"): lambda old: b"ours"})
    assert sorted(path.name for path in folder.iterdir()) == ["a", "p.csv"]


def test_a_report_does_not_replace_a_card_that_appeared_meanwhile(folder):
    result = reportgen.evaluate("p.csv")

    def write_card(_):
        result.save("README.md", document="card")

    with pytest.raises(OutputError, match="is a model card"):
        api.write(result, [Path("README.md")], "report", stream=("json", write_card))


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX")
def test_a_file_system_without_locks_is_still_written_to(folder, monkeypatch):
    def refuse(*_):
        raise OSError("no locks available")

    monkeypatch.setattr("fcntl.flock", refuse)
    write_all({Path("a"): lambda old: b"ours"})
    assert Path("a").read_text() == "ours"
