"""Check that a built wheel and the last commit's git URL each install and run on their own."""

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from pypdf import PdfReader

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def run(*command: str | Path, folder: Path) -> None:
    subprocess.run(command, cwd=folder, env=ENVIRONMENT, check=True)


def built_wheel(folder: Path) -> Path:
    # By default the wheel is built from the source archive, so this checks that too.
    run(sys.executable, "-m", "build", "--quiet", "--outdir", folder, ROOT, folder=folder)
    return next(folder.glob("*.whl"))


def check_install(source: str | Path, folder: Path) -> None:
    venv.create(folder / "venv", with_pip=True)
    programs = folder / "venv" / "bin"
    constraints = ROOT / "constraints.txt"
    run(programs / "pip", "install", "--quiet", "-c", constraints, source, folder=folder)
    for command, *inputs in [("report", str(ROOT / "sample_data" / "iris.csv")), ("cheatsheet",)]:
        html, pdf = folder / f"{command}.html", folder / f"{command}.pdf"
        run(programs / "reportgen", command, *inputs, "-o", html, "-o", pdf, folder=folder)
        check_documents(html, pdf)


def check_documents(html: Path, pdf: Path) -> None:
    markup = html.read_text(encoding="utf-8")
    fonts: set[str] = set()
    text = (
        PdfReader(pdf)
        .pages[0]
        .extract_text(
            visitor_text=lambda _text, _cm, _tm, font, _size: fonts.add(
                str(font["/BaseFont"]) if font else ""
            )
        )
    )
    expectations = {
        f"{html.name} names the class": "virginica" in markup,
        f"{html.name} embeds its font": "@font-face" in markup,
        f"{pdf.name} names the class": "virginica" in text,
        f"{pdf.name} is set in Source Sans": any("Source" in font for font in fonts),
    }
    if unmet := [expectation for expectation, met in expectations.items() if not met]:
        sys.exit(f"Expected that {', and that '.join(unmet)}.")


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        sources = {"wheel": str(built_wheel(folder)), "git": f"git+{ROOT.as_uri()}"}
        for name, source in sources.items():
            check_install(source, folder / name)
            print(f"The {name} install works.")


if __name__ == "__main__":
    main()
