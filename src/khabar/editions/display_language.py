"""The language to set a text in, which decides its direction and its typeface."""

import polars as pl

RIGHT_TO_LEFT = ("ur", "ar", "fa", "ps", "sd", "ug", "ckb", "pnb", "he", "yi", "dv")
_THEIR_LETTERS = r"[\p{Arabic}\p{Hebrew}\p{Thaana}\p{Syriac}\p{Nko}]"
_JUDGED_LETTERS = 80


def tongue(text: pl.Expr, language: pl.Expr, corpus_languages: list[str]) -> pl.Expr:
    """`language`, unless the script says otherwise. A browser goes by the first letter, but headlines open with T20."""
    words = text.str.head(_JUDGED_LETTERS)
    theirs, others = (words.str.count_matches(f"{run}+") for run in (_THEIR_LETTERS, rf"[\p{{L}}--{_THEIR_LETTERS}]"))
    leftward = next((code for code in corpus_languages if code in RIGHT_TO_LEFT), "ur")
    rightward = next((code for code in corpus_languages if code not in RIGHT_TO_LEFT), "en")
    is_leftward = (theirs > 0) & (2 * theirs >= others)  # such text quotes Latin names; the reverse is rare
    fits = language.is_in(RIGHT_TO_LEFT) == is_leftward
    return pl.when(fits).then(language).when(is_leftward).then(pl.lit(leftward)).otherwise(pl.lit(rightward))


def tongues(texts: list[str], corpus_languages: list[str]) -> list[str]:
    """For names and keywords, whose language nobody has identified."""
    table = pl.DataFrame({"text": texts}, {"text": pl.String})
    return table.select(tongue(pl.col("text"), pl.lit(None, pl.String), corpus_languages)).to_series().to_list()


def direction(language: str) -> str:
    return "rtl" if language in RIGHT_TO_LEFT else "ltr"
