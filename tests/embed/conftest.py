import pytest

from khabar.embed import hub
from khabar.embed.encoder import ENGLISH

FILES = ["config.json", "modules.json", "sentence_bert_config.json", "1_Pooling/config.json", "tokenizer.json"]


@pytest.fixture(autouse=True)
def empty_vector_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("KHABAR_CACHE_DIR", str(tmp_path / "cache"))


@pytest.fixture
def model_folder(tmp_path):
    """A copy of the English model that a test may change."""
    folder = tmp_path / "model"
    (folder / "1_Pooling").mkdir(parents=True)
    for name in [*FILES, hub.WEIGHTS]:
        (folder / name).write_bytes(hub.required_file(ENGLISH, name).read_bytes())
    return folder
