import threading
from itertools import pairwise

import pytest

from khabar import KhabarError


def gaps(site):
    return [later.at - earlier.at for earlier, later in pairwise(site.requests)]


def test_robots_rules_hold_for_links_and_redirects(site, collect):
    site.put("/robots.txt", "User-agent: *\nDisallow: /\n\nUser-agent: khabar\nDisallow: /*/2$\nCrawl-delay: 0.1")
    result = collect(site.sitemap([*site.articles(1, 2), site.redirect("/short", "/news/2")]))
    assert result.failures == {"forbidden by robots.txt": 2}
    assert site.asked == ["/sitemap.xml", "/news/1", "/short"]
    assert min(gaps(site)) >= 0.1


def test_a_redirect_to_another_host_obeys_that_hosts_robots(site, other, collect, monkeypatch):
    monkeypatch.setattr("khabar.corpus.collect.addresses.is_public", lambda address: True)
    other.put("/robots.txt", "User-agent: *\nDisallow: /news/2\nCrawl-delay: 0.1")
    collect(site.sitemap([site.redirect(f"/{n}", url) for n, url in enumerate(other.articles(1, 2))]))
    assert other.asked == ["/news/1"] and min(gaps(other)) >= 0.1


def test_a_failing_robots_file_forbids_everything(site, collect):
    site.put("/robots.txt", status=500)
    with pytest.raises(KhabarError, match=r"robots\.txt gave HTTP 500"):
        collect(site.articles(1))
    assert site.asked == []


def test_requests_to_a_host_are_spaced(site, collect):
    collect(site.articles(1, 2, 3), delay=0.1)
    assert min(gaps(site)) >= 0.1


def test_retry_after_is_waited_out(site, collect):
    site.put("/a", status=429, headers={"Retry-After": "1"})
    assert len(collect(site.put("/a", site.page(1), then=True)).articles) == 1
    assert gaps(site)[-1] >= 1


@pytest.mark.parametrize("pause", ["3600", "Fri, 01 Jan 2100 00:00:00 GMT"])
def test_a_site_that_asks_for_a_long_pause_is_left_alone(pause, site, collect):
    busy = site.put("/busy", status=503, headers={"Retry-After": pause})
    result = collect([*site.articles(1), busy, *site.articles(2)])
    assert result.failures == {"the site asks for a longer pause than --max-wait": 2}
    assert site.asked == ["/news/1", "/busy"]


def test_hosts_are_fetched_side_by_side(site, urdu_site, collect):
    both_asked = threading.Barrier(2, timeout=5)

    def page_of(server):
        both_asked.wait()
        yield server.page(1).encode()

    urls = [server.put("/a", lambda server=server: page_of(server)) for server in (site, urdu_site)]
    assert len(collect(urls).articles) == 2


def test_an_article_on_a_busy_site_waits_for_the_next_run_and_not_as_a_teaser(site, collect, tmp_path):
    feed = site.feed([*site.articles(1), site.put("/news/2", status=503)])
    assert collect(feed, tmp_path / "a.csv").failures == {"HTTP 503": 1}
    site.articles(2)
    assert collect(feed, tmp_path / "a.csv").articles["text"].to_list() == [site.text(2)]
