"""A method named in one string, `name[:model][?option=value&...]`. A method is a dataclass; its options are fields."""

import math
from collections.abc import Mapping
from dataclasses import MISSING, Field, dataclass, fields
from typing import Annotated, Any, Literal, get_args, get_origin
from urllib.parse import unquote

from khabar.errors import InputError

# A number's annotation gives its lowest and highest value.
Count = Annotated[int, 1, math.inf]
Amount = Annotated[float, 0, math.inf]
Seed = Annotated[int, 0, 2**32 - 1]
_FLAGS = {"true": True, "false": False}


@dataclass(frozen=True)
class Spec:
    name: str
    model: str
    options: dict[str, str]

    @classmethod
    def parse(cls, text: str) -> "Spec":
        head, _, query = str(text).strip().partition("?")
        name, _, model = head.partition(":")
        pairs = [pair.partition("=") for pair in query.split("&") if pair]
        return cls(name, model, {key: unquote(value) for key, _, value in pairs})

    def expanded(self, short_names: Mapping[str, str]) -> "Spec":
        """What a short name stands for, with these options on top of its own."""
        if self.name not in short_names:
            return self
        full = Spec.parse(short_names[self.name])
        return Spec(full.name, self.model or full.model, full.options | self.options)

    def build(self, kind: Any, defaults: Mapping[str, Any], shared: tuple[str, ...] = ()) -> Any:
        """`defaults` fill the options that the method has and the spec lacks. `shared` ones are the caller's job."""
        known = {field.name: field for field in fields(kind)}
        given = {name: value for name, value in defaults.items() if name in known and value is not None}
        model = known.pop("model", None)
        if self.model and not model:
            raise InputError(f"{self.name} takes no model: write {self.name} or {self.name}?option=value.")
        if model and not self.model and model.default is MISSING:
            raise InputError(f"{self.name} needs a model: write {self.name}:MODEL.")
        for name, text in self.options.items():
            if name in known:
                given[name] = self._value(known[name], text)
            elif name not in shared:
                choices = f"choose from {', '.join([*known, *shared])}" if known or shared else "it takes none"
                raise InputError(f"{self.name} has no option {name!r}: {choices}.")
        return kind(**given, **({"model": self.model} if self.model else {}))

    def _value(self, field: Field, text: str) -> Any:
        kind: Any = field.type
        if type(None) in get_args(kind):
            kind = get_args(kind)[0]
        if kind is str:
            return text
        if kind is bool or get_origin(kind) is Literal:
            choices = _FLAGS if kind is bool else {choice: choice for choice in get_args(kind)}
            if text in choices:
                return choices[text]
            wanted = f"choose from {', '.join(choices)}"
        else:
            number, low, high = get_args(kind) or (kind, -math.inf, math.inf)
            try:
                if low <= number(text) <= high and math.isfinite(number(text)):
                    return number(text)
            except (ValueError, OverflowError):
                pass
            span = f" from {low}" * (low > -math.inf) + f" to {high}" * (high < math.inf)
            wanted = f"give a {'whole ' * (number is int)}number{span}"
        raise InputError(f"The {field.name} of {self.name} cannot be {text!r}: {wanted}.")
