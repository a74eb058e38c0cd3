"""A list of words and phrases, all found in one pass over the words of many texts."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from khabar.types import Flags, Ints


class Lexicon:
    """Folded phrases as a trie. Its state 0 has no way on, and its state 1 is the root.

    Attributes:
        phrases: Each distinct phrase, with `_` between its words.
        lengths: How many words each has.
        codes: A number from 1 for each word of the phrases. Any other word is 0.
        moves: For each state and code, the next state.
        phrase_of_state: The number of the phrase that each state completes, or -1.
    """

    def __init__(self, phrases: Sequence[str]) -> None:
        self.phrases = list(dict.fromkeys(phrases))
        self.lengths = np.array([phrase.count("_") + 1 for phrase in self.phrases], int)
        self.codes: dict[str, int] = {}
        moves: dict[tuple[int, int], int] = {}
        last_states = []
        for phrase in self.phrases:
            state = 1
            for word in phrase.split("_"):
                code = self.codes.setdefault(word, len(self.codes) + 1)
                state = moves.setdefault((state, code), len(moves) + 2)
            last_states.append(state)
        self.moves = np.zeros((len(moves) + 2, len(self.codes) + 1), np.int16)
        for move, state in moves.items():
            self.moves[move] = state
        self.phrase_of_state = np.full(len(self.moves), -1)
        self.phrase_of_state[last_states] = np.arange(len(last_states))

    def find(self, terms: pl.Series, term_ids: Ints, after_break: Flags) -> tuple[Ints, Ints]:
        """Find every use of a phrase that no break divides.

        Args:
            terms: Folded words.
            term_ids: For each word of the texts, the number of its term.
            after_break: For each word, whether a phrase may not go on to it.

        Returns:
            The number of the word at which each use starts, and the number of its phrase.
        """
        codes = terms.replace_strict(self.codes, default=0, return_dtype=pl.Int16).to_numpy()[term_ids]
        continuing = np.append(codes * ~after_break, np.int16(0))
        starts = np.flatnonzero(codes)
        states = self.moves[1, codes[starts]]
        found_starts = [starts[:0]]
        found_phrases = [starts[:0]]
        for step in range(1, self.lengths.max(initial=0) + 1):
            starts = starts[states > 0]
            states = states[states > 0]
            phrases = self.phrase_of_state[states]
            found_starts.append(starts[phrases >= 0])
            found_phrases.append(phrases[phrases >= 0])
            states = self.moves[states, continuing[starts + step]]
        return np.concatenate(found_starts), np.concatenate(found_phrases)
