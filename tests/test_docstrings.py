"""Whatever the Python reference shows explains itself to `help()` too."""

import inspect
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

import khabar

reference = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[1] / "docs" / "python.py")))

NAMES = khabar.__all__ + [name for names in reference.CHAPTERS.values() for name in names]
PUBLIC = {public.__name__: public for public in reference.public_objects(NAMES)}
CLASSES = {name: public for name, public in PUBLIC.items() if inspect.isclass(public)}
METHODS = {name: method for kind in CLASSES.values() for name, method in reference.methods(kind).items()}
FUNCTIONS = {name: public for name, public in PUBLIC.items() if name not in CLASSES} | METHODS
CALLED = FUNCTIONS | {name: PUBLIC[name] for name in sorted(reference.CALLED_CLASSES)}


@pytest.mark.parametrize("name", CALLED)
def test_every_parameter_is_named_typed_and_described(name):
    parameters = reference.parameters(CALLED[name])
    assert not [parameter.name for parameter in parameters.values() if parameter.kind is parameter.VAR_KEYWORD]
    assert not [parameter.name for parameter in parameters.values() if parameter.annotation is parameter.empty]
    assert not parameters.keys() - reference.meanings(CALLED[name]).keys()


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_result_is_described_and_no_parameter_that_is_gone(name):
    function = FUNCTIONS[name]
    result = reference.type_name(inspect.signature(function).return_annotation)
    has_result = result not in ("None", "Iterator[None]")  # the second is a context manager's
    assert ("Returns" in reference.sections(function)) == has_result
    assert not reference.entries(function, "Args").keys() - reference.parameters(function).keys()


@pytest.mark.parametrize("name", CLASSES)
def test_every_public_attribute_is_described(name):
    assert not [attribute for attribute, meaning in reference.attributes(CLASSES[name]).items() if not meaning]


def test_everything_has_a_description():
    everything = CLASSES | FUNCTIONS
    assert not [name for name, public in everything.items() if not reference.description(public).endswith(".")]
