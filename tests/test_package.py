"""The package's own face: its lazy exports, its version and its extras."""

import re
import tomllib
from importlib import import_module
from pathlib import Path
from unittest import mock

import pytest

import khabar
from khabar.extras import require

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


@pytest.mark.parametrize("name", ["bench", "digest", "stories", "topics"])
def test_a_function_outlives_the_import_of_its_namesake_package_and_a_mock(name):
    function = getattr(khabar, name)
    import_module(f"khabar.{name}")
    with mock.patch(f"khabar.{name}") as fake:
        assert getattr(khabar, name) is fake
    assert callable(function)
    assert getattr(khabar, name) is function


def test_a_name_inside_such_a_package_can_be_mocked():
    with mock.patch("khabar.topic_model.estimator.find_topics", side_effect=LookupError), pytest.raises(LookupError):
        khabar.TopicModel().fit(["Rain fell."])


def test_type_checkers_see_every_export():
    assert set(re.findall(r"import (\w+) as \1", Path(khabar.__file__).read_text("utf-8"))) == set(khabar.__all__)


def test_the_version_is_the_same_everywhere():
    assert f"\nversion: {khabar.__version__}\n" in (ROOT / "CITATION.cff").read_text("utf-8")
    assert f"\n## {khabar.__version__}\n" in (ROOT / "CHANGELOG.md").read_text("utf-8")


def test_every_dependency_has_a_lower_bound():
    extras = [line for lines in PROJECT["optional-dependencies"].values() for line in lines]
    assert not [line for line in PROJECT["dependencies"] + extras if ">=" not in line and "khabar[" not in line]


def test_a_missing_extra_names_a_command_that_needs_no_clone(tmp_path, monkeypatch):
    needs = ["numpy>=2", "atlas>=1; extra == 'maps'", "globe[all]>=2; extra == 'maps'", "ink; extra == 'print'"]
    (installed := tmp_path / "khabar-0.dist-info").mkdir()
    (installed / "METADATA").write_text("Name: khabar\n" + "".join(f"Requires-Dist: {line}\n" for line in needs))
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(khabar.KhabarError, match=re.escape('run pip install "atlas>=1" "globe[all]>=2" (or, in a')):
        require("maps", "A map", "no_such_module")


def test_a_summariser_is_refused_before_its_input_is_read(monkeypatch):
    monkeypatch.setattr("khabar.extras.find_spec", lambda module: None)
    with pytest.raises(khabar.KhabarError, match="gensim"):
        khabar.summarize("missing.csv", method="word2vec")
