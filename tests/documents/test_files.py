import errno
import os
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from reportgen.documents.files import check_writable, write_all
from reportgen.errors import OutputError


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("old.html").write_bytes(b"old")
    Path("data.csv").write_bytes(b"data")


def tree():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def mode_of(name):
    return stat.S_IMODE(Path(name).stat().st_mode)


def test_writes_files_and_their_folders_and_nothing_else():
    before = tree()
    contents = {Path("old.html"): b"new", Path("a/b/c.pdf"): b"pdf", Path("n" * 255): b"long"}
    write_all(contents, [Path("data.csv"), Path("absent.csv")])
    assert tree() == before | contents | {Path("a"): False, Path("a/b"): False}


def test_checking_creates_nothing():
    before = tree()
    check_writable([Path("a/b/c.pdf"), Path("old.html"), Path("old.html")], [])
    assert tree() == before


def test_an_old_file_keeps_its_mode_and_a_new_one_follows_the_umask():
    Path("old.html").chmod(0o604)
    umask = os.umask(0o027)
    try:
        write_all({Path("old.html"): b"", Path("new.html"): b""})
    finally:
        os.umask(umask)
    assert (mode_of("old.html"), mode_of("new.html")) == (0o604, 0o640)


@pytest.mark.parametrize("target", ["old.html", "absent/new.html"])
def test_writes_through_a_symlink(target):
    Path("link.html").symlink_to(target)
    write_all({Path("link.html"): b"new"})
    assert Path("link.html").is_symlink()
    assert Path(target).read_bytes() == b"new"


@pytest.mark.parametrize(
    ("name", "prepare", "cause"),
    [
        ("out", Path.mkdir, "is a folder"),
        ("out", os.mkfifo, "pipe"),
        ("out", lambda path: path.touch(0o444), "read-only"),
        ("data.csv", None, "an input"),
        ("absent/../data.csv", None, "an input"),
        ("out", lambda path: path.symlink_to("data.csv"), "an input"),
        ("out", lambda path: path.hardlink_to("data.csv"), "an input"),
        ("out", lambda path: path.symlink_to("old.html"), "another output"),
        ("out", lambda path: path.symlink_to("out"), "symbolic links"),
        ("data.csv/out", None, "is a file"),
        ("new/first.pdf/out", None, "itself an output"),
        ("n" * 300, None, "shorter name"),
        ("new/" + "n" * 300, None, "shorter name"),
    ],
)
def test_a_refusal_changes_nothing(name, prepare, cause):
    if prepare:
        prepare(Path(name))
    before = tree()
    contents = dict.fromkeys(map(Path, ["old.html", "new/first.pdf", name]), b"new")
    with pytest.raises(OutputError, match=cause):
        write_all(contents, [Path("data.csv")])
    assert tree() == before


def test_refuses_a_folder_without_write_permission(monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: False)
    with pytest.raises(OutputError, match="may not create files"):
        check_writable([Path("a/new.html")], [])


@pytest.mark.parametrize(
    ("failure", "raised", "message"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), OutputError, "c.pdf: No space.*Free"),
        (KeyboardInterrupt(), KeyboardInterrupt, None),
    ],
)
def test_a_failure_on_the_last_file_undoes_the_rest(monkeypatch, failure, raised, message):
    outcomes = [failure, None]

    def fsync(descriptor):
        if outcome := outcomes.pop():
            raise outcome

    monkeypatch.setattr(os, "fsync", fsync)
    before = tree()
    with pytest.raises(raised, match=message):
        write_all({Path("old.html"): b"new", Path("a/b/c.pdf"): b"new"})
    assert tree() == before


def test_a_kill_leaves_the_old_file_whole():
    script = """
import os, pathlib, signal
from reportgen.documents.files import write_all
os.fsync = lambda descriptor: signal.raise_signal(signal.SIGKILL)
write_all({pathlib.Path("old.html"): b"new"})
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGKILL
    assert Path("old.html").read_bytes() == b"old"
