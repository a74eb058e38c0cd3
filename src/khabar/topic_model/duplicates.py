"""How much each article counts when topics are found."""

import numpy as np

from khabar.analysis.documents import Documents
from khabar.text.copies import copy_groups, signatures
from khabar.types import Ints


def thin_copies(texts: Documents, fewest: int) -> tuple[Documents, Ints]:
    """One article for each wire story, and their rows with each repeated as often as it has votes.

    A story gets a vote for each doubling of its copies: enough to be a topic, not to outvote the rest.
    """
    groups = np.where(texts.words.lengths > 0, copy_groups(signatures(texts.words)), np.arange(len(texts)))
    originals = np.unique(groups)
    if len(originals) < fewest:
        return texts, np.arange(len(texts))
    copies = np.bincount(groups, texts.articles["copies"].to_numpy())[originals]
    # What the whole corpus repeats alike, such as a file given four times, is no sign of importance.
    votes = np.log2(copies / copies.min()).astype(int).clip(1, None)
    return texts.take(originals), np.repeat(np.arange(len(originals)), votes)
