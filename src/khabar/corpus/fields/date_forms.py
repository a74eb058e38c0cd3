"""The common ways to write a date, parsed for a whole column at once."""

import polars as pl

_ENGLISH = "january february march april may june july august september october november december"
_URDU = "جنوری فروری مارچ اپریل مئی جون جولائی اگست ستمبر اکتوبر نومبر دسمبر"
_SPELLINGS = (_ENGLISH.split(), [name[:3] for name in _ENGLISH.split()], _URDU.split())
_MONTHS = {name: str(number) for names in _SPELLINGS for number, name in enumerate(names, 1)} | {"sept": "9"}
MONTH = "|".join(_MONTHS)
_ZONE_HOURS = {"pkt": 5, "est": -5, "edt": -4, "cdt": -5, "mst": -7, "mdt": -6, "pdt": -7, "cet": 1, "cest": 2}
_PLAIN = {chr(zero + digit): str(digit) for zero in (0x660, 0x6F0, 0x966, 0xFF10) for digit in range(10)}
_PLAIN |= {"ي": "ی", "ك": "ک", "،": ",", "\u200e": "", "\u200f": "", "\xa0": " ", "\u202f": " "}
_TIME = (
    r"t?(?<hour>[0-9]{1,2}):(?<minute>[0-9]{2})(?::(?<second>[0-9]{2})(?<fraction>\.[0-9]+)?)?\s*(?:(?<half>[ap])\.?m\b\.?)?"
    r"\s*(?<zone>z|[a-z]{2,3}t|utc)?\b\s*(?:(?<sign>[+-])(?<hours>[0-9]{1,2}):?(?<minutes>[0-9]{2})?\b(?:$|\s))?"
)
_NUMERIC = r"(?:^|[^0-9/.-])(?<a>[0-9]{1,2}) ?[-/. ] ?(?<b>[0-9]{1,2}) ?[-/. ] ?(?<c>[0-9]{4}|[0-9]{2})(?:$|[^0-9])"
_YEAR_FIRST = r"(?:^|[^0-9])(?<y>[0-9]{4})[-/.年](?<m>[0-9]{1,2})[-/.月](?<d>[0-9]{1,2})(?:$|[^0-9])"
_SPELT_OUT = (
    rf"\b(?<y>[0-9]{{4}})[ -](?<m>{MONTH})[ -](?<d>[0-9]{{1,2}})\b",
    rf"\b(?<d>[0-9]{{1,2}})(?:st|nd|rd|th)?[ ./-]*(?<m>{MONTH})[ ,./-]*(?<y>[0-9]{{4}}|[0-9]{{2}}\b)",
    rf"\b(?<m>{MONTH})[ ./-]*(?<d>[0-9]{{1,2}})(?:st|nd|rd|th)?[ ,/-]+(?<y>[0-9]{{4}}|[0-9]{{2}}\b)",
    r"^(?<y>(?:19|20)[0-9]{2})(?<m>[01][0-9])(?<d>[0-3][0-9])$",
)


def tidied(texts: pl.Series) -> pl.Series:
    """Put dates in lower case, with Western digits and plain spaces. The other functions here take this form."""
    plain = texts.str.replace_many(list(_PLAIN), list(_PLAIN.values())).str.to_lowercase().str.strip_chars()
    return plain.str.replace(r"^((?:19|20)\d{6})t?(\d\d)(\d\d)(\d\d)z?$", "${1} ${2}:${3}:${4}")


def day_and_month(tidy: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Give the two leading numbers of dates such as 19/04/2018, as they are written."""
    parts = _without_time(tidy).str.extract_groups(_NUMERIC).struct
    return parts.field("a").cast(pl.Int32), parts.field("b").cast(pl.Int32)


def parse_common(tidy: pl.Series, order: str | None) -> pl.Series:
    """Parse the common forms, in UTC where a zone is given. Any other form gives null."""
    days = _without_time(tidy)
    dates = _counted(tidy)
    clock = _time_of_day(tidy)
    for form in (_YEAR_FIRST, *_SPELT_OUT, _NUMERIC):
        if not dates.has_nulls():
            break
        parts = days.set(dates.is_not_null(), None).str.extract_groups(form).struct.unnest()
        if form == _NUMERIC:
            parts = parts.rename(dict(zip("abc", order or "dmy", strict=True)))
            # 19/04/2018 has one reading, whatever the order of the rest of its column.
            day = pl.when(pl.col("m").cast(pl.Int32) > 12).then("m").otherwise("d")
            month = pl.when(pl.col("m").cast(pl.Int32) > 12).then("d").otherwise("m")
            parts = parts.with_columns(d=day, m=month)
        year = pl.col("y").cast(pl.Int32)
        year = year + pl.when(year >= 100).then(0).when(year < 69).then(2000).otherwise(1900)
        written = pl.format("{}-{}-{}", year, pl.col("m").replace(_MONTHS), "d")
        midnight = parts.select(written.str.to_datetime("%Y-%m-%d", time_unit="us", strict=False)).to_series()
        dates = dates.fill_null(midnight + clock)
    return dates


def are_instants(tidy: pl.Series) -> pl.Series:
    """Flag the dates that fix a moment, by a zone or as epoch time. The others are somebody's local time already."""
    parts = tidy.str.extract_groups(_TIME).struct
    is_epoch = tidy.cast(pl.Float64, strict=False).fill_null(0) >= 1.3e8
    is_bare_day = tidy.str.contains(r"[ t]00:00:00(z|\+00:00)$").fill_null(False)  # as exports write a date alone
    return ((parts.field("zone").is_not_null() | parts.field("sign").is_not_null()) & ~is_bare_day) | is_epoch


def _without_time(tidy: pl.Series) -> pl.Series:
    return tidy.str.replace(_TIME, " ").str.strip_chars()


def _time_of_day(tidy: pl.Series) -> pl.Series:
    """Give the time since midnight as a duration, less the zone's offset."""

    def number(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.Float64).fill_null(0)

    half = pl.col("half").replace_strict({"a": 0, "p": 12}, default=None)
    hour = (number("hour") % 12 + half).fill_null(number("hour"))
    offset = (number("hours") * 60 + number("minutes")) * pl.col("sign").replace_strict({"+": 1, "-": -1}, default=None)
    offset = offset.fill_null(pl.col("zone").replace_strict(_ZONE_HOURS, default=0) * 60)
    seconds = (hour * 60 + number("minute") - offset) * 60 + number("second") + number("fraction")
    parts = tidy.str.extract_groups(_TIME).struct.unnest()
    return parts.select((seconds * 1e6).round().cast(pl.Int64).cast(pl.Duration("us"))).to_series()


def _counted(tidy: pl.Series) -> pl.Series:
    """Parse epoch time in any unit, or Excel's count of days. For dates from 1974 to 2100 the ranges do not meet."""
    number = pl.lit(tidy.cast(pl.Float64, strict=False))
    units = (1, 1e3, 1e6, 1e9)  # in a second
    seconds = [pl.when(number.is_between(1.3e8 * unit, 4.2e9 * unit)).then(number / unit) for unit in units]
    excel = pl.when(number.is_between(27_000, 73_000)).then(((number - 25_569) * 86_400).round())
    return pl.select((pl.coalesce(*seconds, excel) * 1e6).round().cast(pl.Int64).cast(pl.Datetime("us"))).to_series()
