"""A name for an affair, from a phrase that its articles use."""

import numpy as np

from khabar.analysis.documents import Documents
from khabar.analysis.phrases import Phrases
from khabar.cluster.kmeans import membership
from khabar.story_model.tuning import AFFAIRS, TUNING
from khabar.text.languages.entries import listed_entries
from khabar.text.languages.stopwords import stop_words
from khabar.types import Flags, Ints


def affair_names(documents: Documents, language: str, affairs: Ints, stories: Ints) -> list[str | None]:
    """Name each affair by the phrase that most of its titles and leads have, and few others do.

    An affair gets no name unless many of its stories use the phrase, and a title has a word of it.

    Args:
        documents: Articles in one language.
        language: Its code.
        affairs: A label from 0 for each article, or -1 if its affair needs no name.
        stories: A label from 0 for each article's story.
    """
    phrases = Phrases.find(documents.leads(TUNING.lead_words), language)
    uses = phrases.counts.minimum(3)  # once in the title, which counts twice, and once below it
    members = membership(affairs + 1, affairs.max() + 2).tocsr()[1:]
    reports = membership(stories, stories.max() + 1).tocsr()
    affair_stories = (members @ reports.T).sign()
    coverage = affair_stories @ (reports @ uses).sign() / affair_stories.sum(axis=1)[:, None]
    inside = ((members @ uses) * (coverage >= AFFAIRS.name_coverage)).tocsr()
    title_counts = members @ documents.leads(0).words.counts()
    everywhere = uses.sum(axis=0)
    _, tied_after = phrases.tied_shares()
    is_partial = tied_after > AFFAIRS.name_tied_share
    terms = phrases.words.terms.to_list()
    names = []
    for affair in range(inside.shape[0]):
        row = slice(*inside.indptr[affair : affair + 2])
        columns = inside.indices[row]
        lengths = phrases.lengths[columns]
        scores = inside.data[row] * np.sqrt(inside.data[row] / everywhere[columns] * lengths.clip(max=2))
        ranked = columns[np.lexsort((columns, -scores))[: AFFAIRS.name_candidates]].tolist()
        title_terms = title_counts.indices[slice(*title_counts.indptr[affair : affair + 2])]
        in_titles = {terms[term] for term in title_terms.tolist()} - stop_words(language)
        candidates = {phrase: phrases.terms(phrase) for phrase in ranked}
        titled = {phrase: own for phrase, own in candidates.items() if not in_titles.isdisjoint(own)}
        names.append(_name(phrases, titled, is_partial, language))
    return names


def _name(phrases: Phrases, terms: dict[int, list[str]], is_partial: Flags, language: str) -> str | None:
    """Take the best phrase of several words. A place is no affair, so what goes on there comes after it.

    `terms` has the words of each candidate phrase, best first.
    """
    locations = listed_entries(language, "locations").keys()
    outcomes = listed_entries(language, "outcomes").keys()
    # A long phrase with grammar inside it has mostly been cut from a longer one.
    whole = [phrase for phrase in terms if len(terms[phrase]) < 4 or stop_words(language).isdisjoint(terms[phrase])]
    subjects = [
        phrase for phrase in whole if locations.isdisjoint(terms[phrase]) and outcomes.isdisjoint(terms[phrase])
    ]
    subjects.sort(key=is_partial.__getitem__)  # half a name, such as "European Space", is the last resort
    if subjects and not locations.isdisjoint(terms[whole[0]]):
        subjects = [phrase for phrase in subjects if set(terms[whole[0]]).isdisjoint(terms[phrase])]
        return next((f"{phrases.spelling(whole[0])}: {phrases.spelling(phrase)}" for phrase in subjects), None)
    return next((phrases.spelling(phrase) for phrase in subjects if len(terms[phrase]) > 1), None)
