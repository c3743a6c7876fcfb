"""What only shows in a process of its own."""

import json
import os
import re
import sys
from importlib.util import find_spec

import pytest

import reportgen
from tests.problems import SAMPLES

LIST_MODULES = "import atexit, sys; atexit.register(lambda: print(*sys.modules))"
NO_PANGO = """
import cffi
def refuse(*_):
    raise OSError("cannot load library")
cffi.FFI.dlopen = refuse
"""
SLOW_READING = """
import time, reportgen.reading as reading
read = reading.read
reading.read = lambda *arguments: time.sleep(1.5) or read(*arguments)
"""
ONE_CORE = "import os; os.sched_getaffinity = lambda _: {0}\n"
TWO_CORES = "import os; os.sched_getaffinity = lambda _: {0, 1}\n"
linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a second process")
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX")


@pytest.mark.parametrize(
    ("arguments", "unused"),
    [
        (["--help"], {"numpy", "polars", "matplotlib", "jinja2", "weasyprint"}),
        (["report", "p.csv", "-o", "r.json"], {"matplotlib", "jinja2", "weasyprint", "pandas"}),
        (["report", "p.csv"], {"weasyprint", "pandas", "pyarrow", "scipy", "matplotlib.figure"}),
    ],
)
def test_a_library_loads_only_when_it_is_needed(process, arguments, unused):
    loaded = set(process(*arguments, before=ONE_CORE + LIST_MODULES).stdout.split())
    assert "click" in loaded
    assert loaded & unused == set()


def test_a_plain_report_loads_no_feature_that_it_does_not_use(process):
    loaded = set(process("report", "p.csv", before=ONE_CORE + LIST_MODULES).stdout.split())
    unused = (
        *("evaluation.compare", "evaluation.stored", "reading.comparison_pipeline"),
        *("reading.pairing.actual_file", "reading.sources.json_records"),
        *("reading.sources.workbook", "stats.clusters.of_scores", "stats.paired.differences"),
    )
    assert all(find_spec(f"reportgen.{name}") for name in unused)
    assert "reportgen.evaluation.evaluate" in loaded
    assert [name for name in unused if f"reportgen.{name}" in loaded] == []


@linux
@pytest.mark.parametrize("document", ["report", "card", "cheatsheet"])
def test_a_second_process_draws_the_same_page_and_notes(process, folder, document):
    runs = []
    for cores in (ONE_CORE, TWO_CORES):
        done = process(
            document, SAMPLES / "digits.csv", "-o", "r.html", before=cores + LIST_MODULES
        )
        runs.append((done.returncode, done.stderr, (folder / "r.html").read_bytes()))
        assert ("matplotlib" in done.stdout.split()) == (cores == ONE_CORE)
    assert runs[0] == runs[1]


@linux
def test_a_template_sees_the_rows_however_many_cores_there_are(process, folder):
    (folder / "theme").mkdir()
    (folder / "theme/report.html").write_text("{{ result.errors().height }}")
    assert process("report", "p.csv", "--templates", "theme", before=TWO_CORES).returncode == 0
    assert int((folder / "report.html").read_text()) == reportgen.evaluate("p.csv").errors().height


@linux
def test_a_refusal_in_the_second_process_reaches_the_user(process, folder):
    done = process("report", "p.csv", "--css", "absent.css", before=TWO_CORES)
    assert done.returncode == 2
    assert "Cannot read --css 'absent.css'" in done.stderr
    assert not (folder / "report.html").exists()


@linux
def test_a_second_process_prints_the_apis_bytes_when_page_one_is_laid_out_twice(process, folder):
    rules = [f"accuracy>=0.{number:02}" for number in range(1, 15)]
    words = [f"--require={rule}" for rule in rules]
    process(
        "report", SAMPLES / "digits.csv", "--paper=letter", *words, "-o", "r.pdf", before=TWO_CORES
    )
    result = reportgen.evaluate(SAMPLES / "digits.csv", require=rules, paper="letter")
    assert (folder / "r.pdf").read_bytes() == result.render("pdf")


def test_the_same_input_gives_the_same_bytes_in_any_locale(process, folder):
    formats = ("html", "pdf", "json", "md")
    for run, locale in (("1", "C.UTF-8"), ("2", "POSIX")):
        outputs = [word for format in formats for word in ("-o", f"{run}/r.{format}")]
        env = {
            "PYTHONHASHSEED": run,
            "LC_ALL": locale,
            "PYTHONUTF8": "0",
            "PYTHONCOERCECLOCALE": "0",
        }
        done = process("report", SAMPLES / "iris.csv", *outputs, env=env)
        assert done.returncode == 0, done.stderr
    first, second = (
        {path.name: path.read_bytes() for path in (folder / run).rglob("*.*")} for run in "12"
    )
    assert len(first) > len(formats)
    assert first == second


def test_a_pdf_from_the_command_is_the_apis_and_leaves_no_fonts_behind(process, folder):
    (folder / "temporary").mkdir()
    process("report", "p.csv", "-o", "r.pdf", env={"TMPDIR": str(folder / "temporary")})
    assert (folder / "r.pdf").read_bytes() == reportgen.evaluate("p.csv").render("pdf")
    left = [path for path in (folder / "temporary").rglob("*") if path.is_file()]
    assert {path.suffix for path in left} == {".cache"}  # compiled templates


@pytest.mark.parametrize("cores", [ONE_CORE, TWO_CORES], ids=["one core", "two cores"])
def test_without_pango_only_pdf_is_refused(process, folder, cores):
    done = process("report", "p.csv", "-o", "r.html", "-o", "r.pdf", before=cores + NO_PANGO)
    assert (done.returncode, done.stdout) == (2, "")
    assert "libpango-1.0-0" in done.stderr
    assert not (folder / "r.html").exists()
    assert (
        process("report", "p.csv", "-o", "r.html", "-o", "r.json", before=NO_PANGO).returncode == 0
    )


@posix
def test_progress_shows_on_a_terminal_and_not_in_a_pipe(process):
    arguments = "report", "p.csv", "-o", "r.json"
    assert not re.search(r"Reading: \d s", process(*arguments, before=SLOW_READING).stderr)
    screen, terminal = os.openpty()
    process(*arguments, before=SLOW_READING, capture_output=False, stderr=terminal)
    shown = os.read(screen, 100_000).decode()
    os.close(screen)
    os.close(terminal)
    assert re.search(r"Reading: \d s", shown)


@posix
@pytest.mark.parametrize(
    ("mishap", "status"),
    [
        ("os.fsync = lambda _: os.kill(os.getpid(), signal.SIGINT)", 130),
        ("os.fsync = lambda _: os.kill(os.getpid(), signal.SIGTERM)", 143),
        ("os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL)", -9),
        ("resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))", 2),
    ],
    ids=["Ctrl-C", "terminate", "kill", "full disk"],
)
def test_a_mishap_while_writing_leaves_the_old_outputs_whole(process, folder, mishap, status):
    for name in ("r.json", "r.html"):
        (folder / name).write_text('"old"')
    before = (
        "import os, resource, signal\n"
        f"signal.signal(signal.SIGINT, signal.default_int_handler)\n{mishap}"
    )
    env = {"PYTHONDONTWRITEBYTECODE": "1"}
    done = process("report", "p.csv", "-o", "r.json", "-o", "r.html", before=before, env=env)
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    assert [json.loads((folder / name).read_text()) for name in ("r.json", "r.html")] == ["old"] * 2
    assert status == -9 or not list(folder.glob(".reportgen-*"))


@linux
@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_a_busy_second_process_ends_with_the_command(process, folder, name):
    (folder / "temporary").mkdir()
    busy = f"""
import signal
from reportgen.documents.backends import pdf
def forever():
    os.kill(os.getppid(), signal.{name})
    signal.alarm(60)
    while True:
        pass
pdf.warm_up = forever
"""
    # The worker shares the output pipes, so this returns only when it has ended too.
    env = {"TMPDIR": str(folder / "temporary")}
    done = process("report", "p.csv", "-o", "r.pdf", before=TWO_CORES + busy, env=env, timeout=40)
    assert done.returncode < 0
    assert not list((folder / "temporary").iterdir())


@linux
def test_the_second_process_removes_matplotlibs_temporary_cache(process, folder):
    (folder / "temporary").mkdir()
    env = {"TMPDIR": str(folder / "temporary"), "MPLCONFIGDIR": str(folder / "p.csv/unusable")}
    assert process("report", "p.csv", before=TWO_CORES, env=env).returncode == 0
    assert not list((folder / "temporary").glob("matplotlib*"))
