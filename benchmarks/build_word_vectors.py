"""Build the table of Urdu and English word vectors that ships with khabar.

Usage: pip install wordfreq==3.1.1, and then python benchmarks/build_word_vectors.py OUT.safetensors

Saved models check the shipped table's hash, so a table that has been released must stay as it is.
"""

import re
import sys

import numpy as np
import polars as pl
import safetensors.numpy
import wordfreq

from khabar.embed.encoder import MULTILINGUAL, Encoder
from khabar.embed.tfidf import pack_terms
from khabar.text.languages.stopwords import are_stop_words
from khabar.text.normalise import fold
from khabar.text.weights import unit_rows

SPELLINGS = {"ur": r"^[\p{Arabic}&&\p{L}]{2,}$", "en": "^[a-z]{2,}$"}
MOST_WORDS = 50_000  # of one language; with WIDTH, this keeps the file under 20 MB
WIDTH = 256  # topics need fewer dimensions, but two events of one kind differ in the later ones
LEVELS = 31  # on each side of zero; more would change no result, and would compress less
ARTICLE_WORDS = 300
RAREST = 1e-5  # the encoder knows rarer words less well, so they weigh no more than this frequency gives
UNDERSTOOD = 0.8  # an Urdu word that is this near to some English word has been translated by the encoder
SHORTEST_LOAN = 3  # in sounds; a shorter word sounds like too many English ones
COSINE_WEIGHT = 10  # beside the log of its frequency, in choosing among English words that sound alike

# How English spells what these Urdu letters say in a loanword. A word with any other letter is not from English.
CONSONANTS = {
    "کس": "x|cc|[ck]+[aeiu]?[sc]+",
    "شن": "[tsc]+i[oa]n",
    "چر": "tur|t?cher",
    "تھ": "th",
    "ب": "b+",
    "پ": "p+",
    "ٹ": "t+",
    "ج": "j|d?g",
    "چ": "t?ch",
    "ڈ": "d+",
    "ر": "r+",
    "ز": "z+|s",
    "س": "s+|s?c",
    "ش": "sh|[tsc]+i",
    "ف": "f+|ph",
    "ک": "c+|c?k|ch|q",
    "گ": "g+",
    "ل": "l+",
    "م": "m+",
    "ن": "n+",
    "ہ": "h",
}
VOWELS = {
    "ائی": "i|y|igh|ie",
    "ائ": "i|y|igh",
    "اؤ": "ou|ow",
    "یو": "u|ew|eu|[iey]o|[aei]ve?",
    "آ": "a|o|au",
    "ا": "a|o|au|aw",
    "ئ": "[aeiy]?",
    "و": "o+|u|ou|ow|oa|ew|[wv]h?[aeiu]?",
    "ی": "e+|i|y|a|ea|ie|ai|ay|ei|ey",
}
FIRST_VOWELS = {"ا": "[aeiou]", "و": "[wv]h?[aeiou]?", "ی": "y"}
LAST_VOWELS = {"ا": "a", "و": "o+|ow|ew|ue|ve", "ی": "y|i|ee|ie|ey|ue", "ے": "ay"}
LETTERS = re.compile("|".join([*sorted(CONSONANTS | VOWELS, key=len, reverse=True), "."]))


def frequent_words(language):
    """List the language's commonest words, folded, each with an IDF that is estimated from its frequency."""
    spellings = wordfreq.top_n_list(language, MOST_WORDS)
    frequency_of = wordfreq.get_frequency_dict(language)
    words = pl.DataFrame({"word": fold(pl.Series(spellings)), "frequency": [frequency_of[one] for one in spellings]})
    words = words.filter(pl.col("word").str.contains(SPELLINGS[language]))
    words = words.unique("word", keep="first", maintain_order=True)
    expected_count = ARTICLE_WORDS * pl.col("frequency").clip(RAREST)
    return words.with_columns(idf=(1 / expected_count).log1p())


def usual_vector(words, vectors, language):
    """Average the vectors as a long text would, so that such a text sums to zero once this is subtracted."""
    weights = (words["frequency"] * words["idf"]).to_numpy() * ~are_stop_words(words["word"], [language])
    return np.average(vectors, axis=0, weights=weights)


def whitening(centred):
    """Project onto the main axes and give them equal variance, so that no broad subject drowns the details."""
    variances, axes = np.linalg.eigh(centred.T @ centred / len(centred))
    main = np.argsort(-variances)[:WIDTH]
    return axes[:, main] / np.sqrt(variances[main] * WIDTH)


def english_spellings(word):
    """Write a pattern for the English words that an Urdu word could be a transliteration of."""
    first, *middle, last = LETTERS.findall(word)
    sounds = CONSONANTS | VOWELS
    pattern = f"^({(sounds | FIRST_VOWELS).get(first, first)})"
    if word.startswith("اس"):
        pattern += "?"  # Urdu puts a vowel before "school"
    previous = first
    for place, letters in enumerate([*middle, last]):
        if previous in CONSONANTS and letters in CONSONANTS:
            pattern += "[aeiou]?"  # Urdu does not write short vowels
        spellings = sounds | LAST_VOWELS if place == len(middle) else sounds
        pattern += f"({spellings.get(letters, letters)})"
        previous = letters
    return pattern + ("e?$" if last in CONSONANTS else "$")


def with_loanwords(urdu, urdu_vectors, english, english_vectors):
    """Add to each Urdu word that the encoder failed to translate the vector of the English word that it sounds like.

    Urdu news is full of English words and names, and the encoder takes most of them for other names when they stand
    alone: it puts the Urdu spelling of "vaccine" beside "Julian".
    """
    mended = urdu_vectors.copy()
    directions = unit_rows(english_vectors).astype(np.float32)
    log_frequencies = np.log(english["frequency"].to_numpy())
    for row, word in enumerate(urdu["word"]):
        if len(LETTERS.findall(word)) < SHORTEST_LOAN:
            continue
        cosines = directions @ unit_rows(urdu_vectors[[row]])[0].astype(np.float32)
        if cosines.max() >= UNDERSTOOD:
            continue
        alike = english["word"].str.contains(english_spellings(word)).arg_true().to_numpy()
        if len(alike):
            likeliest = alike[np.argmax(log_frequencies[alike] + COSINE_WEIGHT * cosines[alike])]
            mended[row] = (urdu_vectors[row] + english_vectors[likeliest]) / 2**0.5
    return mended


def build():
    encoder = Encoder(MULTILINGUAL, "float32")
    urdu = frequent_words("ur")
    english = frequent_words("en")
    urdu_encodings = encoder.encode(urdu["word"].to_list()).values
    english_encodings = encoder.encode(english["word"].to_list()).values
    urdu_origin = usual_vector(urdu, urdu_encodings, "ur")
    english_origin = usual_vector(english, english_encodings, "en")
    projection = whitening(np.vstack([urdu_encodings - urdu_origin, english_encodings - english_origin]))

    english_vectors = (english_encodings - english_origin) @ projection
    urdu_vectors = with_loanwords(urdu, (urdu_encodings - urdu_origin) @ projection, english, english_vectors)
    urdu_vectors -= usual_vector(urdu, urdu_vectors, "ur")

    words = pl.concat([urdu, english])
    vectors = np.vstack([urdu_vectors, english_vectors]) * (words["idf"] / words["idf"].max()).to_numpy()[:, None]
    scales = np.abs(vectors).max(axis=1) / LEVELS
    return {
        "words": pack_terms(words["word"]),
        "levels": np.rint(vectors / scales[:, None]).astype(np.int8, order="C"),
        "scales": scales.astype(np.float32),
        "origin": ((urdu_origin + english_origin) / 2).astype(np.float32),
        "projection": projection.astype(np.float32, order="C"),
    }


if __name__ == "__main__":
    credit = "CC BY-SA 4.0. Words from wordfreq by Robyn Speer. See table.NOTICE in khabar for the full credit."
    safetensors.numpy.save_file(build(), sys.argv[1], {"licence": credit})
