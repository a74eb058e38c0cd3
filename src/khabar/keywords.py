"""Keyword options that several public functions share, each declared and documented once.

A function takes them as `**reading: Unpack[ReadKeywords]`, which editors and type checkers understand.
`@spell_out_keywords` shows them to `help()` and `inspect.signature` as well.
"""

import inspect
import re
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, ParamSpec, TypedDict, TypeVar, get_args, get_origin

from khabar.errors import InputError

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

_ARGS_SECTION = re.compile(r"^Args:(\n    .*)+", re.MULTILINE)
_ATTRIBUTE_LINES = re.compile(r"^Attributes:((?:\n    .*)+)", re.MULTILINE)


class ReadKeywords(TypedDict, total=False):
    """How to read the input. Whatever is left out is found from the input itself.

    Attributes:
        id_column: The column with each article's id.
        title_column: The column with each article's title.
        text_column: The column with each article's text.
        date_column: The column with each article's date.
        source_column: The column with each article's source.
        url_column: The column with each article's url.
        date_order: How to read 01/02/2024: dmy, mdy, ymd.
        timezone: Where a day ends, such as Asia/Karachi. Without it, UTC.
        encoding: The files' encoding, such as cp1256.
        sheet: The one sheet to read from a workbook.
    """

    id_column: str | None
    title_column: str | None
    text_column: str | None
    date_column: str | None
    source_column: str | None
    url_column: str | None
    date_order: str | None
    timezone: str | None
    encoding: str | None
    sheet: str | None


def spell_out_keywords(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """List a function's `**keywords: Unpack[SomeTypedDict]` by name in its signature and in its docstring's Args.

    The TypedDict describes its keys under `Attributes:`. A key's default is shown as None, unless the key is
    declared as `Annotated[its_type, its_default]`. The function receives only the keywords that its caller gave,
    and any keyword that is not in the signature raises an `InputError`.
    """
    signature = inspect.signature(function)
    *named, unpacked = signature.parameters.values()
    (keywords,) = get_args(unpacked.annotation)
    spelt_out = [_parameter(name, annotation) for name, annotation in keywords.__annotations__.items()]
    signature = signature.replace(parameters=named + spelt_out)

    @wraps(function)
    def checked(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        if unknown := sorted(kwargs.keys() - signature.parameters.keys()):
            raise InputError(f"There is no option {unknown[0]!r} here: the command's --help lists them.")
        return function(*args, **kwargs)

    vars(checked)["__signature__"] = signature
    docstring = inspect.getdoc(function) or ""
    checked.__doc__ = _ARGS_SECTION.sub(lambda section: section[0] + _descriptions(keywords), docstring)
    return checked


def _parameter(name: str, annotation: Any) -> inspect.Parameter:
    default = None
    if get_origin(annotation) is Annotated:
        annotation, default = get_args(annotation)
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def _descriptions(keywords: Any) -> str:
    """Return the lines under `Attributes:` in a TypedDict's docstring."""
    return "".join(_ATTRIBUTE_LINES.findall(inspect.getdoc(keywords) or ""))
