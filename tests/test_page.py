"""The pages in headless Chromium, with real key presses and clicks, on a desktop and on a phone."""

import csv
import re
import shutil
from urllib.parse import urlencode

import pytest
from conftest import HOSTILE_DISEASE, HOSTILE_MIRNA
from playwright.sync_api import expect, sync_playwright

import mda_jax
from mda_jax.analysis.table import percent

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = [pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH"), pytest.mark.xdist_group("named run")]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture(params=[1200, 390])
def page(browser, request):
    """Fails the test after any script error, any request beyond the file itself, or anything cut off."""
    context = browser.new_context(offline=True, viewport={"width": request.param, "height": 800})
    page, trouble = context.new_page(), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("request", lambda request: request.url.startswith("http") and trouble.append(request.url))
    yield page
    assert not trouble and page.evaluate("document.documentElement.scrollWidth") <= request.param
    context.close()


def settle(page):
    page.wait_for_function(
        "() => shownAddress === location.hash && document.querySelector('#view').ariaBusy === 'false'"
    )


def visit(page, run, **fields):
    page.goto(f"{(run / 'report.html').as_uri()}#{urlencode(fields)}")
    expect(page.locator("#title")).to_be_visible()
    settle(page)


def type_into(page, selector, text):
    """Key by key: `page.fill` would set the text even where a handler cancels every key."""
    page.click(selector)
    page.keyboard.press("ControlOrMeta+A")
    page.keyboard.type(text)
    expect(page.locator(selector)).to_have_value(text)


def look_up(page, query):
    type_into(page, "#search", query)
    page.keyboard.press("Enter")
    settle(page)
    return page.inner_text("#title")


def click(page, text):
    page.locator("#view").get_by_text(text, exact=True).first.click()
    settle(page)


def column(page, label):
    return page.locator(f"td[data-label='{label}']").all_text_contents()


def assert_same_answers(page, run, diseases, mirnas, listed):
    prediction = mda_jax.load_run(run)
    visit(page, run)
    for query in diseases:
        shortlist = mda_jax.rank(prediction, query)
        assert look_up(page, query) == shortlist.rows[0]["disease"]
        assert column(page, "miRNA") == [row["mirna"] for row in shortlist.rows]
        assert column(page, "Chance") == [percent(own.chance) for own in shortlist.candidates]
        assert page.locator("#expected, #notes li").all_text_contents() == shortlist.notes[1:]
        assert all(column(page, "Reasons"))
        click(page, "What is known")
        assert column(page, "PMID") == [str(row["pmid"]) for row in mda_jax.known(prediction, query).rows[:50]]
    look_up(page, diseases[0])
    click(page, "The most specific")
    click(page, "Top 50")
    specific = mda_jax.rank(prediction, diseases[0], order="specificity", top=50)
    assert column(page, "miRNA") == [row["mirna"] for row in specific.rows]
    for query in mirnas:
        rows = mda_jax.rank(prediction, mirna=query).rows
        assert look_up(page, query) == rows[0]["mirna"] and column(page, "Disease") == [row["disease"] for row in rows]

    page.click("text=Paste a list")
    type_into(page, "#pasted", "\n".join(listed))
    click(page, "Check the list")
    for label, order in (("The likeliest", "score"), ("The most specific", "specificity")):
        click(page, label)
        assert column(page, "Disease") == [
            row["disease"] for row in mda_jax.panel(prediction, listed, order=order).rows
        ]
    type_into(page, "#target", diseases[0])
    page.keyboard.press("Enter")
    settle(page)
    rows = mda_jax.prioritise(prediction, diseases[0], listed).rows
    assert column(page, "You gave") == [row["input"] for row in rows]
    assert column(page, "Status") == [row["status"] for row in rows]
    assert column(page, "Chance") == [percent(row["chance"]) for row in rows]


def test_the_page_gives_the_same_answers_as_the_commands(page, named_run):
    diseases = "lung tumours", "Alzheimer's", "NSCLC", "D006333", "gout", "respiratory tract neoplasms"
    assert_same_answers(
        page, named_run, diseases, ["miR-21-5p", "MIR9-2"], ["miR-122", "miR-21", "junk", "hsa.miR.208a_st"]
    )


@pytest.fixture(scope="module")
def hmdd_run(public_folder, launch, tmp_path_factory):
    folder = tmp_path_factory.mktemp("hmdd")
    process = launch(
        "--config=predict", "--config.model=recent", f"--workdir={folder}", MDA_JAX_DATA=str(public_folder)
    )
    assert process.communicate() and process.returncode == 0
    return folder


def test_and_so_it_does_on_hmdd(page, public_data, hmdd_run):
    diseases = "parkinson", "RA", "oesophageal cancer", "Colorectal Adenocarcinoma", "hepatitis A", "Depression"
    listed = ["miR-1", "hsa-miR-133a-3p", "miR-208a", "MIMAT0000076", "miR-6800-3p", "hsa-mir-9a", "let-7", "miR-7-1"]
    assert_same_answers(page, hmdd_run, diseases, ["MIR29B1", "hsa-miR-451"], listed)
    look_up(page, "miR-21")
    expect(page.locator("text=miRBase").first).to_have_attribute("href", "https://mirbase.org/hairpin/MI0000077")
    assert "may mean several things" in look_up(page, "AD") and page.locator("#view li").count() == 2
    look_up(page, "breast cancr")
    assert page.locator("#view li a").first.inner_text() == "Breast Neoplasms"


def test_enter_never_opens_a_partial_match_nor_leaves_the_last_list(page, named_run):
    visit(page, named_run)
    assert look_up(page, "asthma") == "Asthma"
    for query, suggestion in (
        ("non small cell lung canc", "Carcinoma, Non-Small-Cell Lung"),
        ("brest cancer", "Breast Neoplasms"),
    ):
        assert look_up(page, query) == f"Nothing is called “{query}”" and not page.locator("table").count()
        assert page.locator("#view li a").first.inner_text() == suggestion


def test_addresses_survive_back_and_reload_and_links_have_their_sites_forms(page, named_run):
    visit(page, named_run)
    look_up(page, "NSCLC")
    expect(page.locator("text=MeSH D002289")).to_have_attribute(
        "href", "https://meshb.nlm.nih.gov/record/ui?ui=D002289"
    )
    click(page, "What is known")
    page.reload()
    paper = page.locator("td[data-label='PMID'] a").first
    expect(paper).to_have_attribute("href", re.compile(r"^https://pubmed\.ncbi\.nlm\.nih\.gov/20\d{6}/$"))
    click(page, "hsa-mir-200b")
    assert page.inner_text("#title") == "hsa-mir-200b"
    page.go_back()
    page.go_back()
    expect(page.locator("#candidates")).to_contain_text("Reported here, and like it: hsa-mir-200b")


def test_the_keyboard_alone_gets_from_a_suggestion_to_an_export(page, named_run):
    visit(page, named_run)
    page.keyboard.type("heart fai")
    expect(page.locator("#suggestions a").first).to_have_text("Heart Failure")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("#title")).to_have_text("Heart Failure")
    for _ in range(200):
        if page.evaluate("document.activeElement.className") == "export":
            break
        page.keyboard.press("Tab")
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert [row["miRNA"].removeprefix("'") for row in rows] == column(page, "miRNA")
    assert f"'{HOSTILE_MIRNA}" in [row["miRNA"] for row in rows]
    assert (
        rows[0]["List"] == "New miRNAs for Heart Failure, the likeliest"
        and "Heart_Failure" in download.value.suggested_filename
    )


def test_a_pasted_table_is_not_taken_for_a_list(page, named_run):
    visit(page, named_run, list="miR-21\t0.9\nmiR-122\t0.001")
    expect(page.locator(".warning")).to_contain_text("Paste only the names")


def test_hostile_names_stay_text(page, named_run):
    def assert_shown_as_text(selector):
        expect(page.locator(selector)).to_contain_text(HOSTILE_DISEASE)
        assert page.locator("img").count() == 0 and page.evaluate("window.hacked") is None

    visit(page, named_run)
    type_into(page, "#search", "onerror")
    assert_shown_as_text("#suggestions")
    page.click("#suggestions a")
    assert_shown_as_text("#title")
    visit(page, named_run, mirna="hsa-mir-221", tab="known")
    assert_shown_as_text("#reports")
    for fields in ({"search": HOSTILE_DISEASE + " x"}, {"list": HOSTILE_DISEASE, "for": "asthma"}):
        visit(page, named_run, **fields)
        assert_shown_as_text("#view")


def test_the_evaluation_page(page, named_run, cli, tmp_path):
    data = f"--config.data.source={named_run.with_name('pairs.tsv')}", f"--config.protocol.diseases={HOSTILE_DISEASE}"
    assert cli("--config=demo", "--config.model=knn", "--config.protocol.folds=2", *data, "--workdir=run")[0] == 0
    page.goto((tmp_path / "run/report.html").as_uri())
    expect(page.locator(".lead")).to_be_in_viewport()
    expect(page.locator(".lead")).to_contain_text(re.compile(r"has the highest .* is (within|beyond) noise"))
    expect(page.locator("body")).to_contain_text("dealt into 2 folds")
    expect(page.locator("body")).to_contain_text(HOSTILE_DISEASE)
    assert (
        all(page.evaluate("[...document.images].map(image => image.naturalWidth > 0)"))
        and page.locator("img").count() >= 3
    )
