import io
import os
import shutil
from pathlib import Path

import numpy as np
import pypdf
import pytest

import reportgen
from tests import problems
from tests.documents import examples
from tests.unit_problems import unit_comparison, unit_result

pytestmark = pytest.mark.browser
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
PHONE = {"width": 390, "height": 800}
OPEN_EVERYTHING = """async () => {
  document.querySelectorAll('details').forEach(each => each.open = true);
  await document.fonts.ready;
  await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
}"""


def _folds_and_dates():
    given = problems.columns(0, 2, scores=True)
    place = np.arange(len(given["actual"]))
    days = np.datetime64("2024-01-01") + 3 * place
    return reportgen.evaluate(**given, fold=place % 4, by={"day": days.astype(str)})


def _thousand_classes():
    names = np.array(["goldfish", *(f"class {index}" for index in range(1, 1000))])
    actual = np.arange(4000) % 1000
    predicted = np.where((np.arange(4000) < 1000) & (actual > 0) | (actual > 970), 5, actual)
    return reportgen.evaluate(actual=names[actual], predicted=names[predicted])


MORE_KINDS = {
    "folds": ("report", _folds_and_dates),
    "multilabel": ("report", lambda: unit_result("multilabel", 12, by=True, folds=True)),
    "masks": ("report", lambda: unit_result("masks", 6, by=True)),
    "leaderboard": ("compare", lambda: unit_comparison("entities", errors=(0.3, 0.2, 0.1))),
    "long-compare": ("compare", lambda: problems.result_for("compare", 2, 12, length=40, slices=3)),
    "long-sheet": (
        "cheatsheet",
        lambda: problems.result_for("report", 0, 6, length=40, scale=9999),
    ),
    "thousand": ("report", _thousand_classes),
}


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        program = os.environ.get("CHROMIUM") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("html")
    kinds = examples.EXAMPLES | MORE_KINDS
    for name, (document, make) in kinds.items():
        make().save(folder / f"{name}.html", document=document)
    return {name: folder / f"{name}.html" for name in kinds}


@pytest.fixture(scope="module")
def phone(browser):
    return browser.new_page(viewport=PHONE)


@pytest.mark.parametrize("name", [*examples.EXAMPLES, *MORE_KINDS])
def test_a_phone_clips_no_value(phone, pages, name):
    phone.goto(pages[name].as_uri())
    phone.evaluate(OPEN_EVERYTHING)
    assert phone.evaluate(Path(__file__).with_name("clipped.js").read_text("utf-8")) == []


def test_one_search_finds_any_class_and_leaves_print_and_history_alone(phone, pages):
    phone.goto(pages["thousand"].as_uri())
    search, rows = phone.locator("#classes input"), phone.locator("#classes tbody").first
    names = rows.locator("th:visible")
    weakest = names.all_inner_texts()
    assert "class 5\xa0(4)" in rows.locator("tr").first.inner_text()
    search.fill("zebra")
    assert "No match" in phone.locator("#classes [role=status]").inner_text()
    search.fill("Goldfish")
    assert names.all_inner_texts() == ["goldfish"]
    phone.emulate_media(media="print")
    assert names.all_inner_texts() == weakest[:20]
    assert "The 20 of 1,000 classes" in phone.locator("#classes").inner_text()
    phone.emulate_media(media="screen")
    phone.goto("about:blank")
    phone.go_back()
    assert names.all_inner_texts() == (["goldfish"] if search.input_value() else weakest)


@pytest.mark.parametrize("name", examples.EXAMPLES)
@pytest.mark.parametrize(("scheme", "width"), [("light", 1200), ("dark", 360)])
def test_a_page_is_accessible_quiet_and_no_wider_than_the_screen(
    browser, pages, name, scheme, width
):
    with browser.new_context(
        color_scheme=scheme, viewport={"width": width, "height": 800}
    ) as context:
        page, noise = context.new_page(), []
        page.on("console", lambda message: noise.append(message.text))
        page.on("pageerror", lambda error: noise.append(str(error)))
        page.on("request", lambda request: noise.append(request.url))
        page.goto(pages[name].as_uri())
        page.evaluate(OPEN_EVERYTHING)
        assert [each for each in noise if not each.startswith("data:")] == [pages[name].as_uri()]
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate(
            "[...document.querySelectorAll('nav a')].every(a => document.querySelector(a.hash))"
        )
        page.evaluate(Path(os.environ["AXE_CORE"]).read_text("utf-8"))
        violations = page.evaluate("axe.run({preload: false})")["violations"]
        assert [(each["id"], each["nodes"][0]["html"][:200]) for each in violations] == []


def test_a_long_table_can_be_sorted_and_filtered(browser, pages):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(pages["wide"].as_uri())
        rows = page.locator("#classes tbody").first.locator("tr:visible")
        page.locator("#classes").get_by_role("button", name="Samples").click()
        sizes = list(map(int, rows.locator("td.n").all_inner_texts()))
        assert len(set(sizes)) > 1
        assert sizes == sorted(sizes)
        page.locator("#classes input").fill("17x")
        assert rows.count() == 1


def test_tiny_weights_sort_by_their_exponent(browser):
    labels = [f"class {index}" for index in range(14)]
    weights = [(9 - index % 9) * 10.0 ** (index - 20) for index in range(14)]
    html = reportgen.evaluate(labels, labels, weight=weights).render(only="classes").decode()
    with browser.new_context() as context:
        page = context.new_page()
        page.set_content(html)
        page.get_by_role("button", name="Weight").click()
        assert page.locator("#classes .shown bdi").all_inner_texts() == labels


def test_the_cheatsheet_prints_on_two_sides_from_the_browser(browser, pages):
    with browser.new_context(color_scheme="dark", java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(pages["cheatsheet"].as_uri())
        printed = pypdf.PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True)))
    assert len(printed.pages) == 2
    assert "Why accuracy is not enough" in printed.pages[1].extract_text()


def test_in_a_notebook_contents_links_stay_in_the_frame(browser, tmp_path):
    host = tmp_path / "notebook.html"
    host.write_text(f"<meta charset=utf-8>{reportgen.example()._repr_html_()}", "utf-8")
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(host.as_uri())
        frame = page.frames[1]
        frame.locator("nav a").last.click()
        frame.wait_for_function("() => scrollY > 0", timeout=5000)
        assert frame.url.startswith("about:srcdoc#")
        assert frame.locator(":target").count() == 1
        assert not page.locator("pre").is_visible()
        page.evaluate("document.querySelector('iframe').remove()")
        assert page.locator("pre").is_visible()
        assert "Accuracy" in page.locator("pre").inner_text()
