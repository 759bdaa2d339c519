"""Features of the entities that a first pass has built.

A pair joins two parts: the antecedent's entity as it stood before the anaphor, and the anaphor
with the later mentions that the first pass hung from it.
"""

import numpy as np

from corefadapt.resolvers.mentions import categories
from corefadapt.resolvers.mentions.categories import Determiner, Gender, Kind, Number, Role
from corefadapt.resolvers.ranker.features.encoding import Encoding
from corefadapt.resolvers.ranker.features.mention import repeats
from corefadapt.runtime.arrays import FloatArray, IntArray

_TRAITS = {
    "pronouns": ("kind", Kind.PRONOUN),
    "names": ("kind", Kind.NAME),
    "nominals": ("kind", Kind.NOMINAL),
    "male": ("gender", Gender.MALE),
    "female": ("gender", Gender.FEMALE),
    "neuter": ("gender", Gender.NEUTER),
    "singular": ("number", Number.SINGULAR),
    "plural": ("number", Number.PLURAL),
    "person": ("semantic_class", categories.SemanticClass.PERSON),
    "subjects": ("role", Role.SUBJECT),
    "i": ("pronoun_family", categories.FIRST_SINGULAR),
    "we": ("pronoun_family", categories.FIRST_PLURAL),
    "you": ("pronoun_family", categories.SECOND),
    "it": ("pronoun_family", categories.IT),
    "they": ("pronoun_family", categories.THEY),
    "bare": ("article", Determiner.NONE + 1),
    "definite": ("article", Determiner.DEFINITE + 1),
    "indefinite": ("article", Determiner.INDEFINITE + 1),
}
# Pair features worth knowing for any mention of the antecedent's entity.
_POOLED = (
    "same_bare_string", "same_lemma", "same_name", "shared_words", "head_in_antecedent",
    "synonyms", "contains", "apposition", "copula", "utters", "names_speaker", "commands",
    "shared_neighbours", "same_governor_lemma", "anaphor_is_hypernym", "anaphor_defines",
    "modifiers_in_antecedent", "number_match", "gender_match", "class_match", "same_possessor",
    "same_up_to_head", "fills_same_slot", "shared_surroundings", "words_near_antecedent",
    "anaphor_only_words", "proper_words", "numerals", "modifiers", "rare_words", "spelling",
    "equated", "equated_elsewhere", "head_vectors", "span_vectors",
)  # fmt: skip
_OF_FIRST = ("article", "kind", "role")
_LEAST_PROBABILITY = 1e-6


def entity_features(
    encoding: Encoding, probability: FloatArray, entity: IntArray, parent: IntArray, kept: IntArray
) -> dict[str, FloatArray | IntArray]:
    """Describe the `kept` pairs, given the first pass's probabilities, entities and links."""
    size, anaphors = len(encoding), encoding.anaphor
    i, j = encoding.antecedent[kept], anaphors[kept]
    # Group each anaphor's candidates by entity.
    groups = anaphors * size + entity[encoding.antecedent]
    needed = np.flatnonzero(np.isin(groups, groups[kept]))
    by_group = needed[np.argsort(groups[needed], kind="stable")]
    distinct, starts = np.unique(groups[by_group], return_index=True)
    group = np.searchsorted(distinct, groups[kept])

    def pooled(reduce: np.ufunc, values: FloatArray | IntArray) -> FloatArray:
        return reduce.reduceat(values[by_group], starts)[group]

    # List mentions entity by entity, so that the part before an anaphor is one stretch.
    order = np.argsort(entity, kind="stable")
    places = entity[order] * size + order
    opening, closing = (np.searchsorted(places, entity[i] * size + end) for end in (0, j))
    latest = order[closing - 1]
    upcoming = np.append(places, size * size)[closing] - entity[i] * size
    traits = np.column_stack([encoding.mention_column(c) == v for c, v in _TRAITS.values()])
    running = np.vstack([np.zeros(len(_TRAITS)), np.cumsum(traits[order], axis=0)])
    earlier, later = running[closing] - running[opening], _sum_below(traits, parent)[j]
    earlier_size, later_size = closing - opening, later[:, :3].sum(axis=1)
    earlier, later = earlier / earlier_size[:, None], later / later_size[:, None]
    support = pooled(np.add, probability)
    linking = np.bincount(anaphors, probability, size).astype(float)
    claimed = np.bincount(encoding.antecedent, probability, size)
    odds = np.log(
        np.maximum(probability, _LEAST_PROBABILITY)
        / np.maximum(1 - linking[anaphors], _LEAST_PROBABILITY)
    )
    best_support = np.zeros(size)
    np.maximum.at(best_support, j, support)
    links = np.flatnonzero(encoding.antecedent == parent[anaphors])
    link_probability = np.zeros(size)
    link_probability[anaphors[links]] = probability[links]
    quoted_by = np.where(encoding.quoted_speaker < 0, -1, entity[encoding.quoted_speaker])
    owner = np.where(encoding.possessor < 0, -1, entity[encoding.possessor])

    def agreement(values: IntArray) -> IntArray:
        known = (values[i] >= 0) & (values[j] >= 0)
        return np.where(known, np.where(values[i] == values[j], 1, -1), 0)

    return {
        "probability": probability[kept],
        "entity_probability": support,
        "share_of_entity": probability[kept] / support,
        "behind_best_entity": best_support[j] - support,
        "new_probability": 1 - linking[j],
        "best_odds": pooled(np.maximum, odds),
        "worst_odds": pooled(np.minimum, odds),
        "mean_odds": pooled(np.add, odds) / pooled(np.add, np.ones(len(odds))),
        "rank": repeats(j)[0],
        "claimed_by_others": claimed[i] - probability[kept],
        "anaphor_claimed": claimed[j],
        "antecedent_anaphoric": linking[i],
        "antecedent_link_probability": link_probability[i],
        "earlier_size": earlier_size,
        "later_size": later_size,
        "entity_goes_on": np.bincount(entity)[entity[i]]
        - earlier_size
        - later_size * (entity[i] == entity[j]),
        "entity_next_distance": np.where(upcoming < size, upcoming - j, -1),
        "entity_distance": j - latest,
        "entity_sentence_distance": encoding.sentence[j] - encoding.sentence[latest],
        "is_latest": (latest == i).astype(int),
        "trait_difference": np.abs(earlier - later)[:, 3:9].sum(axis=1),
        "entity_utters_anaphor": (quoted_by[j] == entity[i]).astype(int),
        "same_quoted_entity": agreement(quoted_by),
        "same_owner": agreement(owner),
        **{f"earlier_{name}": column for name, column in zip(_TRAITS, earlier.T, strict=True)},
        **{f"later_{name}": column for name, column in zip(_TRAITS, later.T, strict=True)},
        **{
            f"any_{name}": pooled(np.maximum, encoding.pair_column(name))
            for name in _POOLED
            if name in encoding.pair_names
        },
        **{f"first_{name}": encoding.mention_column(name)[entity[i]] for name in _OF_FIRST},
        **{name: count / earlier_size for name, count in _voices(encoding, entity, i, j).items()},
        **_repeated_heads(encoding, linking, entity, i, j),
    }


def _count_before(keys: IntArray, wanted: IntArray, anaphors: IntArray) -> IntArray:
    """For each anaphor, how many earlier mentions have the key wanted."""
    size, codes = len(keys), np.unique(np.concatenate([keys, wanted]), return_inverse=True)[1]
    places, opening = np.sort(codes[:size] * size + np.arange(size)), codes[size:] * size
    return np.searchsorted(places, opening + anaphors) - np.searchsorted(places, opening)


def _voices(encoding: Encoding, entity: IntArray, i: IntArray, j: IntArray) -> dict[str, IntArray]:
    """How often the entity has been "I", "we" and "you" to the anaphor's speaker, and to others."""
    family = encoding.mention_column("pronoun_family") * (encoding.mention_column("quoted") == 0)
    voice = entity * (encoding.speaker.max() + 2) + encoding.speaker + 1
    wanted = voice[i] - encoding.speaker[i] + encoding.speaker[j]
    counts: dict[str, IntArray] = {}
    for name in "i", "we", "you":
        _, own = _TRAITS[name]
        same = _count_before(np.where(family == own, voice, -1), wanted, j)
        anyone = _count_before(np.where(family == own, entity, -1), entity[i], j)
        counts |= {f"{name}_to_speaker": same, f"{name}_to_others": anyone - same}
    return counts


def _repeated_heads(
    encoding: Encoding, linking: FloatArray, entity: IntArray, i: IntArray, j: IntArray
) -> dict[str, FloatArray]:
    """Whether the anaphor's head, and heads in this document, tend to keep to one entity."""
    head = encoding.head_lemma + 1
    before, after, _ = repeats(head)
    kinds = head.max() + 1
    in_entity = _count_before(entity * kinds + head, entity[i] * kinds + head[j], j)
    others = (before + after)[j]
    linked = (np.bincount(head, linking)[head] - linking)[j]
    repeated = linking[(before > 0) & (encoding.mention_column("kind") == Kind.NOMINAL)]
    return {
        "head_in_entity": np.where(before[j] > 0, in_entity / np.maximum(before[j], 1), -1),
        "head_links": np.where(others > 0, linked / np.maximum(others, 1), -1),
        "document_head_links": np.full(len(j), repeated.mean() if len(repeated) else 0.0),
    }


def _sum_below(values: IntArray, parent: IntArray) -> FloatArray:
    """Add to each mention's row those of the mentions that link to it, directly or not."""
    totals = values.astype(float)
    for mention in np.flatnonzero(parent >= 0)[::-1]:
        totals[parent[mention]] += totals[mention]
    return totals
