"""The language to set a text in, which decides its direction and its typeface."""

import polars as pl

RIGHT_TO_LEFT = ("ur", "ar", "fa", "ps", "sd", "ug", "ckb", "pnb", "he", "yi", "dv")
RTL_LETTER = r"[\p{Arabic}\p{Hebrew}\p{Thaana}\p{Syriac}\p{Nko}]"
_JUDGED_LETTERS = 80


def display_language(text: pl.Expr, language: pl.Expr, corpus_languages: list[str]) -> pl.Expr:
    """Give `language`, unless the text's script runs the other way. Then give the corpus's commonest that fits.

    A browser would go by the first letter, but an Urdu headline may open with "T20".
    """
    opening = text.str.head(_JUDGED_LETTERS)
    rtl_words = opening.str.count_matches(f"{RTL_LETTER}+")
    ltr_words = opening.str.count_matches(rf"[\p{{L}}--{RTL_LETTER}]+")
    is_rtl = 2 * rtl_words >= ltr_words.clip(1)  # such text quotes Latin names; the reverse is rare
    rtl_language = next((code for code in corpus_languages if code in RIGHT_TO_LEFT), "ur")
    ltr_language = next((code for code in corpus_languages if code not in RIGHT_TO_LEFT), "en")
    if_rtl = pl.when(language.is_in(RIGHT_TO_LEFT)).then(language).otherwise(pl.lit(rtl_language))
    if_ltr = pl.when(~language.is_in(RIGHT_TO_LEFT)).then(language).otherwise(pl.lit(ltr_language))
    return pl.when(is_rtl).then(if_rtl).otherwise(if_ltr)


def display_languages(texts: list[str], corpus_languages: list[str]) -> list[str]:
    """Give the display language of names and keywords, whose own language nobody has identified."""
    languages = display_language(pl.lit(pl.Series(texts, dtype=pl.String)), pl.lit(None, pl.String), corpus_languages)
    return pl.select(languages).to_series().to_list()


def direction(language: str) -> str:
    return "rtl" if language in RIGHT_TO_LEFT else "ltr"
