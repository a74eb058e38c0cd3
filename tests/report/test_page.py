import polars as pl

import khabar


def test_urdu_runs_right_to_left_and_fits_a_phone(visit, urdu, tmp_path):
    page = visit(khabar.digest(urdu.with_columns(title="T20 " + pl.col("title"))).save(tmp_path))
    assert page.locator("section").count() == 5
    assert set(page.locator("article h3").evaluate_all("all => all.map(e => getComputedStyle(e).direction)")) == {"rtl"}
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert "نیوز ڈیسک" not in page.content()


def test_hostile_titles_and_links_stay_text(visit, english, tmp_path):
    title = '</script><img src=x onerror="alert(1)">'
    hostile = english.head(4).with_columns(
        title=title + pl.col("id"), url=pl.lit("javascript:alert(1)"), note=pl.lit("private")
    )
    page = visit(khabar.digest(hostile, url_column="url").save(tmp_path))
    assert title in page.locator("h3").first.inner_text()
    assert page.locator("img, a[href^=javascript]").count() == 0
    assert "private" not in page.content()
