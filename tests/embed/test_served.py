import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from khabar.embed.registry import embedder
from khabar.errors import InputError, ModelError
from khabar.remote import Server


@pytest.fixture(params=["openai:toy?server={}/v1", "ollama:toy?server={}"])
def spec(request, vector_server):
    return request.param.format(vector_server.address)


def sent(server):
    return [body["input"] for _, _, body in server.asked]


def test_it_says_what_goes_where_first_and_sends_each_text_once(spec, vector_server, caplog, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai-alone")
    vector_server.spoil = lambda number, rows: (200 if vector_server.address in caplog.text else 400, rows)
    values = embedder(spec).fit(["a", "", "b b", "a"])[1].values
    embedder(spec).fit(["b b", "c c c"])
    assert values.sum(axis=1).tolist() == [1, 0, 2, 1]
    assert sent(vector_server) == [["a", "b b"], ["c c c"]]
    assert "for-openai-alone" not in str(vector_server.asked[0][1])


def test_requests_keep_within_the_limits(spec, vector_server):
    embedder(f"{spec}&batch=2048").fit([f"{number} " + "بارش " * 2000 for number in range(40)])
    sizes = [[len(text.encode()) for text in request] for request in sent(vector_server)]
    assert [len(request) for request in sizes] == [36, 4]
    assert max(map(max, sizes)) <= 8192
    assert max(map(sum, sizes)) <= 300_000


def test_a_busy_server_is_asked_again(spec, vector_server):
    vector_server.spoil = lambda number, rows: ([429, 503, 200][number - 1], rows)
    assert embedder(spec).fit(["a b"])[1].values.sum() == 2


def test_what_was_paid_for_before_a_failure_is_not_sent_again(spec, vector_server):
    vector_server.spoil = lambda number, rows: (400 if number == 2 else 200, rows)
    with pytest.raises(ModelError, match="HTTP 400"):
        embedder(f"{spec}&batch=1").fit(["a", "b"])
    assert np.array_equal(embedder(spec).fit(["a", "b"])[1].values.sum(axis=1), [1, 1])
    assert sent(vector_server) == [["a"], ["b"], ["b"]]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda number, rows: (200, rows[1:]), "1 vectors for 2 texts"),
        (lambda number, rows: (200, "a login page"), "another protocol"),
        (lambda number, rows: (404, []), "HTTP 404"),
        (lambda number, rows: (401, "the key sk-secret is wrong"), "HTTP 401"),
    ],
)
def test_a_bad_answer_is_an_error_that_never_shows_the_key(spec, vector_server, monkeypatch, spoil, cause):
    monkeypatch.setenv("KHABAR_API_KEY", "sk-secret")
    vector_server.spoil = spoil
    with pytest.raises(ModelError, match=cause) as failure:
        embedder(spec).fit(["a", "b"])
    assert "sk-secret" not in str(failure.value)


def test_openai_needs_a_key_before_anything_is_sent(vector_server, monkeypatch):
    monkeypatch.setattr("khabar.embed.served.OPENAI", vector_server.address)
    for name in ("OPENAI_API_KEY", "KHABAR_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(ModelError, match="set OPENAI_API_KEY"):
        embedder(f"openai-3-small?server={vector_server.address}").fit(["a"])
    assert not vector_server.asked


def test_a_password_is_kept_out_of_specs(vector_server):
    with pytest.raises(InputError, match="KHABAR_API_KEY") as failure:
        embedder(f"openai:toy?server={vector_server.address.replace('//', '//me:secret@')}")
    assert "secret" not in str(failure.value)


def test_each_server_gets_only_the_key_and_headers_meant_for_it(vector_server, monkeypatch):
    monkeypatch.setattr("khabar.remote.OPENAI", f"{vector_server.address}/v1")
    monkeypatch.setenv("OPENAI_API_KEY", "openai-key")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: openai-token")
    monkeypatch.setenv("KHABAR_API_KEY", "other-key")
    embedder(f"openai:toy?server={vector_server.address}/v1").fit(["a"])
    embedder(f"ollama:toy?server={vector_server.address}").fit(["a"])
    openais, others = (headers for _, headers, _ in vector_server.asked)
    assert openais["Authorization"] == "Bearer openai-key"
    assert (others["Authorization"], others["X-Gateway"]) == ("Bearer other-key", None)


@pytest.fixture
def proxied(monkeypatch):
    """The addresses that were asked of a proxy, which the environment names and which forwards nothing."""
    addresses = []

    class Proxy(BaseHTTPRequestHandler):
        def do_POST(self):
            addresses.append(self.path)
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_error(403)

    with HTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{proxy.server_port}")
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        threading.Thread(target=proxy.serve_forever, args=[0.01]).start()
        yield addresses
        proxy.shutdown()


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "127.1"])
def test_text_for_this_machine_goes_through_no_proxy(spec, proxied, host):
    assert embedder(spec.replace("127.0.0.1", host)).fit(["a b"])[1].values.sum() == 2
    assert proxied == []


def test_headlines_for_a_name_server_on_this_machine_go_through_no_proxy(loopback, proxied):
    loopback.answer = lambda number: (200, {"choices": [{"message": {"content": "Floods"}}]})
    assert Server(f"{loopback.address}/v1").chat("writer", "Rain fell.") == "Floods"
    assert proxied == []


def test_a_server_that_is_not_on_this_machine_is_reached_through_the_proxy(spec, proxied, monkeypatch):
    monkeypatch.setattr("khabar.remote.is_this_machine", lambda host: False)
    with pytest.raises(ModelError, match="HTTP 403"):
        embedder(spec).fit(["a"])
    assert len(proxied) == 1


def test_only_names_of_this_machine_count_as_it():
    from khabar.remote import is_this_machine

    assert all(map(is_this_machine, ["localhost.", "ollama.localhost", "::1", "::ffff:127.0.0.1", "0.0.0.0"]))
    assert not any(map(is_this_machine, ["localhost.example", "127.0.0.1.example", "192.0.2.1", "2001:db8::1"]))


@pytest.mark.parametrize("shape", [str, lambda reason: {"message": reason}])
def test_a_refusal_gives_the_servers_reason_without_any_piece_of_the_key(spec, vector_server, monkeypatch, shape):
    monkeypatch.setenv("KHABAR_API_KEY", "sk-Zq81xWv5")
    reason = "this model does not support embeddings\nfor sk-Zq81xWv5 or ...xWv5"
    vector_server.answer = lambda number: (400, {"error": shape(reason)})
    with pytest.raises(ModelError) as failure:
        embedder(spec).fit(["a"])
    assert "(HTTP 400: this model does not support embeddings for *** or ***)" in str(failure.value)


def refuse_past(server, letters):
    answer = server.answer
    refusal = 400, {"error": "the input length exceeds the context length"}
    server.answer = lambda number: refusal if max(map(len, sent(server)[-1])) > letters else answer(number)


def test_a_text_past_the_context_is_shortened_and_its_neighbours_stay_whole(spec, vector_server, caplog):
    refuse_past(vector_server, 100)
    values = embedder(spec).fit(["b " * 45, "a " * 160, "c"])[1].values
    assert values.sum(axis=1).tolist() == [45, 40, 1]
    assert "1 of the texts were too long" in caplog.text


def test_a_server_that_finds_every_text_too_long_is_an_error(spec, vector_server):
    refuse_past(vector_server, 0)
    with pytest.raises(ModelError, match="exceeds the context length"):
        embedder(spec).fit(["a b c d"])
