import shutil

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
# Playwright turns off background networking itself. This also keeps the browser from looking up any name.
FLAGS = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"]
METHODS = ["piap_df", "dpattnet", "cjcrf", "tgan_affc", "fusion"]

MEASURE = """() => ({
    pictures: document.querySelectorAll("img, svg path").length,
    broken: [...document.images].filter(image => !image.naturalWidth).length,
    overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
})"""


@pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH")
def test_every_page_draws_on_a_phone_with_no_error_and_no_request(project, tmp_path):
    project.run("au-pipeline", "predict", project.videos / "videos/person000.mp4", "-o", tmp_path / "aus.csv")
    project.run("au-pipeline", "plot", tmp_path / "aus.csv", "-o", tmp_path / "timeline.html")
    run = project.reporting("smoke").parent
    files = [tmp_path / "timeline.html", run / "comparison.html"]
    files += [file for method in METHODS for file in (run / method).glob("*.html")]
    assert len(files) == 10
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        page = browser.new_page(viewport={"width": 400, "height": 800}, offline=True)
        page.set_default_timeout(180_000)
        complaints, requests = [], []
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error.message))
        page.on("request", lambda request: requests.append(request.url))
        for file in files:
            page.goto(file.as_uri())
            drawn = page.evaluate(MEASURE)
            assert drawn["pictures"] and not drawn["broken"] and not drawn["overflow"], (file, drawn)
    assert not complaints
    assert [url for url in requests if not url.startswith("data:")] == [file.as_uri() for file in files]
