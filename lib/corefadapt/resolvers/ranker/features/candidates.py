"""A bounded set of candidate antecedents for each mention, so that work grows linearly."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from corefadapt.resolvers.mentions.categories import FIRST_SINGULAR, SECOND, Kind, SemanticClass
from corefadapt.resolvers.mentions.sets import IdSets
from corefadapt.resolvers.ranker.features.context import Context
from corefadapt.runtime.arrays import IntArray

NEAREST = 20
_WORDS_USED = 6


def find_candidates(about: Context) -> IdSets:
    """The nearest earlier mentions, and the latest few filed under each key a mention asks for."""
    filed: dict[Hashable, list[int]] = defaultdict(list)
    found = []
    for mention in range(len(about)):
        chosen = set(range(max(0, mention - NEAREST), mention))
        keys = list(_keys(about, mention))
        for key, wanted, _ in keys:
            if wanted and key in filed:
                chosen.update(filed[key][-wanted:])
        for key, _, files in keys:
            if files:
                filed[key].append(mention)
        found.append(chosen)
    return IdSets.of(found)


def _members(sets: IdSets, mention: int) -> list[int]:
    ids: IntArray = sets.ids[sets.offsets[mention] : sets.offsets[mention + 1]]
    return ids[-_WORDS_USED:].tolist()


def _keys(about: Context, mention: int) -> Iterator[tuple[Hashable, int, bool]]:
    """Yield a key, how many of its mentions to take, and whether to file this one under it."""
    family, speaker = int(about.pronoun_family[mention]), int(about.speaker[mention])
    semantic_class, number = int(about.semantic_class[mention]), int(about.number[mention])
    is_person = semantic_class == SemanticClass.PERSON
    if about.kind[mention] == Kind.PRONOUN:
        quoted = bool(about.quotation[mention])
        yield ("family", family), 3, True
        yield ("voice", family, speaker, quoted), 2, True
        if family in (FIRST_SINGULAR, SECOND):
            yield ("voice", FIRST_SINGULAR, int(about.previous_speaker[mention]), False), 1, False
            yield ("family", FIRST_SINGULAR + SECOND - family), 2, False
            for word in _members(about.speaker_words, mention):
                yield ("word", word), 2, False
        if is_person:
            yield ("class", semantic_class, number or 1), 5, False
            yield ("gender", int(about.gender[mention])), 2, False
            yield "name", 3, False
        else:
            yield ("number", number), 10, False
        return
    is_name = about.kind[mention] == Kind.NAME
    yield ("head", int(about.head_lemma[mention])), 8, True
    yield ("string", int(about.bare_string[mention])), 3, True
    yield ("class", semantic_class, number), 5, True
    yield ("number", number), 0, True
    yield ("gender", int(about.gender[mention])), 0, True
    yield ("word", int(about.head_lemma[mention])), 3, False
    if about.acronym[mention] >= 0:
        yield ("string", int(about.acronym[mention])), 1, True
    if is_name:
        yield "name", 0, True
    if is_name or about.determiner[mention]:
        yield ("named", semantic_class), 3, is_name
    if is_name and is_person:
        yield ("family", FIRST_SINGULAR), 1, False
    for word in _members(about.words, mention):
        yield ("word", word), 1, True
        yield ("head", word), 1, False
    for stem in _members(about.stems, mention):
        yield ("stem", stem), 2, True
    for synset in _members(about.synsets, mention):
        yield ("synset", synset), 2, True
