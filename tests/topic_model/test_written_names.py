import pytest

import khabar


@pytest.fixture
def server(loopback):
    loopback.options = {"name_server": f"{loopback.address}/v1", "name_model": "writer"}
    return loopback


def reply(text):
    return 200, {"choices": [{"message": {"role": "assistant", "content": text}}]}


def test_names_come_from_the_server_which_is_sent_no_body_text_and_no_stray_key(server, english, caplog, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai-alone")
    server.answer = lambda number: reply(f'"Subject {number}."' if "127.0.0.1" in caplog.text else "said too late")
    result = khabar.topics(english, **server.options)
    assert set(result.articles["topic_name"]) == {f"Subject {number}" for number in range(1, 6)}
    sent = str([(dict(headers), body) for _, headers, body in server.asked])
    assert "for-openai-alone" not in sent
    assert not any(text[60:100] in sent for text in english["text"])


@pytest.mark.parametrize("answer", [(500, {}), (401, {}), (200, {"page": "login"}), reply(""), reply("word " * 40)])
def test_a_failing_server_leaves_the_keyword_names_and_says_so(server, english, caplog, answer):
    server.answer = lambda number: answer
    assert khabar.topics(english, **server.options).topics.equals(khabar.topics(english).topics)
    assert "5 topics keep their keyword names" in caplog.text
