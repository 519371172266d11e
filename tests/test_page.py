"""The report, in headless Chromium."""

import csv
import shutil

import pytest
from conftest import HOSTILE_DISEASE, HOSTILE_MIRNA
from playwright.sync_api import expect, sync_playwright

import mda_jax

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = [pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH"), pytest.mark.xdist_group("named run")]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(browser):
    """Fails the test after any script error, or any request beyond the file itself."""
    page, trouble = browser.new_context(offline=True).new_page(), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("request", lambda request: request.url.startswith("http") and trouble.append(request.url))
    yield page
    assert not trouble


def type_query(page, query):
    """Key by key: `page.fill` would set the text even where a handler cancels every key."""
    page.click("#search", click_count=3)
    page.keyboard.type(query)
    expect(page.locator("#search")).to_have_value(query)


def look_up(page, run, query):
    page.goto((run / "report.html").as_uri())
    expect(page.locator("#answer")).to_be_visible()
    type_query(page, query)
    page.keyboard.press("Enter")


def column(page, number):
    return page.locator(f".candidate td:nth-child({number})").all_text_contents()


@pytest.mark.parametrize("order", ["score", "specificity"])
def test_the_page_gives_the_same_answer_as_rank(page, named_run, order):
    look_up(page, named_run, "D008175")
    page.select_option("#order", order)
    page.select_option("#top", "10")
    shortlist = mda_jax.rank(mda_jax.load_run(named_run), "D008175", top=10, order=order)
    assert column(page, 2) == [row["mirna"] for row in shortlist.rows]
    assert page.locator("#notes li").all_text_contents() == shortlist.notes[1:]


def test_search_sort_reasons_and_links(page, named_run):
    look_up(page, named_run, "non small cell lung canc")
    expect(page.locator("#disease")).to_have_text("Carcinoma, Non-Small-Cell Lung")
    expect(page.locator("#standing a")).to_have_attribute("href", "https://meshb.nlm.nih.gov/record/ui?ui=D002289")
    page.click("th >> text=specificity")
    specificities = list(map(float, column(page, 4)))
    assert specificities == sorted(specificities, reverse=True)
    page.click("td >> text=hsa-mir-200a")
    expect(page.locator(".reasons")).to_contain_text("Related miRNAs known in this diseasehsa-mir-200b: PMID")
    assert page.locator(".reasons a").first.get_attribute("href").startswith("https://pubmed.ncbi.nlm.nih.gov/20")
    type_query(page, "gout")
    expect(page.locator("#matches")).to_contain_text("--disease=D006073")


def test_the_keyboard_opens_a_row_and_moves_on(page, named_run):
    look_up(page, named_run, "asthma")
    rows = page.locator(".candidate")
    rows.first.focus()
    page.keyboard.press("Tab")
    expect(rows.nth(1)).to_be_focused()
    page.keyboard.press("Enter")
    expect(rows.nth(1)).to_have_attribute("aria-expanded", "true")
    page.keyboard.press("Shift+Tab")
    expect(rows.first).to_be_focused()


def test_hostile_names_stay_text_on_the_page_and_in_its_export(page, named_run):
    def assert_no_markup():
        assert page.locator("img").count() == 0 and page.evaluate("window.hacked") is None

    look_up(page, named_run, "onerror")
    expect(page.locator("#disease")).to_have_text(HOSTILE_DISEASE)
    assert_no_markup()
    type_query(page, "onerror")
    expect(page.locator("#matches")).to_contain_text(HOSTILE_DISEASE)
    assert_no_markup()
    look_up(page, named_run, "asthma")
    page.select_option("#top", "50")
    page.click("td >> text=hsa-mir-221")
    expect(page.locator(".reasons")).to_contain_text(HOSTILE_DISEASE)
    assert_no_markup()
    look_up(page, named_run, "heart failure")
    with page.expect_download() as download:
        page.click("#export")
    rows = list(csv.DictReader(download.value.path().read_text().splitlines(), delimiter="\t"))
    assert [row["mirna"].removeprefix("'") for row in rows] == column(page, 2)
    assert f"'{HOSTILE_MIRNA}" in [row["mirna"] for row in rows]


def test_the_evaluation_page(page, named_run, cli, tmp_path):
    data = f"--config.data.source={named_run.with_name('pairs.tsv')}", f"--config.protocol.diseases={HOSTILE_DISEASE}"
    assert cli("--config=demo", "--config.model=knn", "--config.protocol.folds=2", *data, "--workdir=run")[0] == 0
    page.goto((tmp_path / "run/report.html").as_uri())
    expect(page.locator("body")).to_contain_text("dealt into 2 folds")
    expect(page.locator("body")).to_contain_text(HOSTILE_DISEASE)
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 3
