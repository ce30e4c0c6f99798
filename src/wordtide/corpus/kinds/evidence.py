"""Each word's kind, from its spelling and from how the text writes and tags it."""

import numpy as np

from wordtide.corpus.counts.store import Counts
from wordtide.corpus.counts.vocabulary import TokenNumbers
from wordtide.corpus.kinds.names import CONTENT, FRAGMENT, FUNCTION, NAME
from wordtide.corpus.kinds.spelling import by_spelling, commonest
from wordtide.corpus.kinds.tags import ADVERB, kinds_in_dictionary, kinds_of_tags
from wordtide.corpus.model import TAG
from wordtide.corpus.queries.search import Streams
from wordtide.corpus.streams.shard import looked_up
from wordtide.corpus.tokens.languages import own_list

CAPITALS_TO_ONE = 3  # a name is capitalised within a sentence this many times for each time in lower case
# Shares of the tokens with a capital within a sentence. English has under 0.12, and German, for its nouns, 0.25.
NOUNS_CAPITALISED, ALL_CAPITALISED = 0.18, 0.6
# A capitalised word that follows determiners or figures in over this share of its uses is a noun.
AFTER_DETERMINER = 0.15
HYPHENATED = 0.75  # of a token's uses: with more beside a hyphen, it is no word of its own
WITHIN_SENTENCE = [",", "-", ";"]  # after any other sign, a capital may only open a sentence or a quotation


def find_kinds(streams: Streams, numbers: TokenNumbers, counts: Counts) -> np.ndarray:
    """The kind of each token of `counts`. Tags come first, then lists and figures, then capitals and hyphens."""
    lexicon, totals = streams.lexicon, counts.totals
    kinds, has_list = by_spelling(counts.tokens, totals, lexicon.settings)
    tagged = _by_tags(streams, numbers, len(totals)) if lexicon.has(TAG) else np.zeros_like(kinds)
    if lexicon.tokenizer.segmenter and not streams.has_own_tokens:
        tagged[:] = kinds_in_dictionary(counts.tokens, lexicon.tokenizer.segmenter)
    common = commonest(totals)[: 0 if has_list else None]
    if FUNCTION in tagged:
        common = common[tagged[common] == ADVERB]
    tagged[tagged == ADVERB] = CONTENT
    if NAME not in tagged:
        kinds[(kinds == CONTENT) & _capitalised_as_names(streams, numbers, totals)] = NAME
    kinds[common[kinds[common] == CONTENT]] = FUNCTION
    kinds[(kinds == CONTENT) & (_beside_hyphens(streams, numbers, len(totals)) > HYPHENATED * totals)] = (
        FRAGMENT
    )
    return np.where(tagged != CONTENT, tagged, kinds)


def _beside_hyphens(streams: Streams, numbers: TokenNumbers, tokens: int) -> np.ndarray:
    """How often each token stands next to a hyphen, as both halves of "co-ordination" do."""
    is_hyphen, uses = streams.lexicon.written_as("-", exact_case=True), np.zeros(tokens + 1, np.int64)
    for written, counted in zip(streams.parts(), numbers.parts(streams), strict=True):
        hyphens = np.flatnonzero(looked_up(is_hyphen[written.types], written.shard.stream))
        places = np.union1d(hyphens - 1, hyphens + 1)
        places = places[written.documents[written.shard.document_at(places)] >= 0]
        np.add.at(uses, numbers.of_type[counted.types][counted.shard.stream[places]], 1)
    return uses[:-1]


def _by_tags(streams: Streams, numbers: TokenNumbers, tokens: int) -> np.ndarray:
    """The kind that most of each token's tags mark."""
    kind_of_tag = kinds_of_tags(streams.lexicon.labels[TAG])
    votes = np.zeros((tokens + 1, ADVERB + 1), np.int64)
    for written, counted in zip(streams.parts(), numbers.parts(streams), strict=True):
        kind = kind_of_tag[written.numbers[TAG]][written.shard.layer(TAG)]
        np.add.at(votes, (numbers.of_type[counted.types][counted.shard.stream], kind), 1)
    return votes[:-1].argmax(axis=1).astype(np.uint8)


def _capitalised_as_names(streams: Streams, numbers: TokenNumbers, totals: np.ndarray) -> np.ndarray:
    """Whether each token has a capital where no sentence begins, and not merely as a noun."""
    lexicon, determiners = streams.lexicon, own_list(streams.lexicon.settings.language)[0]
    is_capital = np.array([form[:1].isupper() for form in lexicon.forms])
    is_determiner = np.array([form.lower() in determiners or form[:1].isdigit() for form in lexicon.forms])
    goes_on = np.array([form[-1:].isalnum() or form in WITHIN_SENTENCE for form in lexicon.forms])
    is_hyphen = lexicon.written_as("-", exact_case=True)
    sums = np.zeros((3, len(totals) + 1), np.int64)
    for written, counted in zip(streams.parts(), numbers.parts(streams), strict=True):
        stream, types = written.shard.stream, written.types
        places = np.flatnonzero(looked_up(is_capital[types], stream))
        # What a hyphen joins to a capitalised word is part of it, as in Ki-moon.
        joined = places[is_hyphen[types][stream[places + 1]]] + 2
        places = np.append(places, joined[~is_capital[types][stream[joined]] & (stream[joined] > 0)])
        if (written.documents < 0).any():
            places = places[written.documents[written.shard.document_at(places)] >= 0]
        token = numbers.of_type[counted.types][counted.shard.stream[places]]
        before, earlier = types[stream[places - 1]], types[stream[places - 2]]
        # An adjective may stand between a determiner and its noun.
        follows = is_determiner[before] | (is_determiner[earlier] & goes_on[before] & ~is_capital[before])
        for total, chosen in zip(sums, (token, token[goes_on[before]], token[follows]), strict=True):
            np.add.at(total, chosen, 1)
    capitals, within, determined = sums[:, :-1]
    is_name, share = within > CAPITALS_TO_ONE * (totals - capitals), within.sum() / totals.sum()
    if share > NOUNS_CAPITALISED:
        is_name &= (determined < AFTER_DETERMINER * capitals) & (share < ALL_CAPITALISED)
    return is_name
