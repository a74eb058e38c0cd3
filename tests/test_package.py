"""The package's own face: its lazy exports, its version and its extras."""

import pkgutil
import re
import subprocess
import sys
import tomllib
from pathlib import Path
from unittest import mock

import pytest

import khabar
from khabar.extras import require

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
MODULES = [module.name for module in pkgutil.iter_modules(khabar.__path__)]


def printed(script):
    return subprocess.check_output([sys.executable, "-c", script], text=True).split()


def test_no_public_name_is_also_a_modules():
    assert not set(khabar.__all__) & set(MODULES)


def test_every_module_is_reachable_after_a_bare_import():
    script = f"import khabar; print(*(getattr(khabar, name).__name__ for name in {['errors', *MODULES]}))"
    assert printed(script) == [f"khabar.{name}" for name in ["errors", *MODULES]]


def test_a_module_inside_a_package_can_be_imported_under_another_name():
    assert printed("import khabar.story_model.options as o; print(o.StoryOptions.embedder)") == ["auto"]


@pytest.mark.parametrize("name", ["nothing", "no.such", "", "__wrapped__"])
def test_an_unknown_name_is_no_attribute(name):
    assert not hasattr(khabar, name)


def test_every_public_name_loads_and_is_offered_for_completion():
    assert [getattr(khabar, name).__name__ for name in khabar.__all__] == khabar.__all__
    assert set(khabar.__all__) <= set(dir(khabar))


def test_a_public_function_can_be_mocked():
    function = khabar.digest
    with mock.patch("khabar.digest") as fake:
        assert khabar.digest is fake
    assert khabar.digest is function


def test_the_version_is_the_same_everywhere():
    assert f"\nversion: {khabar.__version__}\n" in (ROOT / "CITATION.cff").read_text("utf-8")
    assert f"\n## {khabar.__version__} (" in (ROOT / "CHANGELOG.md").read_text("utf-8")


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
