"""The counts behind every metric, from one compiled pass over a key and a response.

All of them are sums over the overlaps between a key entity and a response entity. A document
has at most one overlap per mention, so the pass, CEAF's assignment included, stays sparse.
"""

import numpy as np
from numba import njit
from numpy.typing import ArrayLike

from corefadapt.errors import CorefAdaptError
from corefadapt.runtime.arrays import FloatArray, IntArray

COUNT_NAMES = (
    "key_mentions",
    "response_mentions",
    "key_entities",
    "response_entities",
    "muc_links",
    "b3_recalled",
    "b3_correct",
    "ceafm_aligned",
    "ceafe_aligned",
    "lea_recalled",
    "lea_correct",
    "key_links",
    "response_links",
    "common_links",
    "key_nonlinks",
    "response_nonlinks",
    "common_nonlinks",
    "pairs",
)
_WIDTH = len(COUNT_NAMES)


def count(key: ArrayLike, response: ArrayLike) -> FloatArray:
    """Count a response against a key. The result follows `COUNT_NAMES` and can be summed.

    Both give one integer label per mention, with -1 where that side lacks the mention.
    """
    key_labels, response_labels = _dense(key), _dense(response)
    if len(key_labels) != len(response_labels):
        raise CorefAdaptError(
            f"the key has {len(key_labels)} labels and the response {len(response_labels)}; "
            "label the same mentions, with -1 for one that a side lacks"
        )
    return _count_partitions(key_labels, response_labels[None])[0]


def count_partitions(key: ArrayLike, responses: IntArray) -> FloatArray:
    """Count each row of `responses`, whose labels are mention indices as a decoder gives them."""
    key_labels = _dense(key)
    if responses.shape[1] != len(key_labels) or responses.max(initial=-1) >= len(key_labels):
        raise CorefAdaptError("each response needs one label per mention, below their number")
    return _count_partitions(key_labels, np.ascontiguousarray(responses, np.int32))


def _dense(labels: ArrayLike) -> IntArray:
    """The same partition with labels below the number of mentions."""
    array = np.asarray(labels, np.int64)
    if array.max(initial=-1) >= len(array):
        array = np.where(array < 0, -1, np.unique(array, return_inverse=True)[1])
    return array.astype(np.int32)


@njit(cache=True, error_model="numpy")
def _count_partitions(key: IntArray, responses: IntArray) -> FloatArray:
    size = len(key)
    counts = np.zeros((len(responses), _WIDTH))

    # Each key entity as a linked list of its mentions.
    first = np.full(size, -1, np.int32)
    following = np.empty(size, np.int32)
    key_size = np.zeros(size, np.int32)
    for mention in range(size):
        if key[mention] >= 0:
            following[mention] = first[key[mention]]
            first[key[mention]] = mention
            key_size[key[mention]] += 1
    entities = np.empty(size, np.int32)
    key_mentions = key_entities = key_links = 0
    for entity in range(size):
        if key_size[entity]:
            entities[key_entities] = entity
            key_entities += 1
            key_mentions += key_size[entity]
            key_links += key_size[entity] * (key_size[entity] - 1) // 2

    response_size = np.empty(size, np.int32)
    in_key = np.empty(size, np.int32)
    overlap = np.zeros(size, np.int32)
    edge_starts = np.empty(size + 1, np.int32)
    edge_target = np.empty(size, np.int32)
    shared_mentions = np.empty(size)
    dice = np.empty(size)

    for row in range(len(responses)):
        response = responses[row]
        response_size[:] = 0
        in_key[:] = 0
        response_mentions = response_entities = response_links = common = links_in_key = 0
        for mention in range(size):
            label = response[mention]
            if label >= 0:
                response_mentions += 1
                response_entities += response_size[label] == 0
                response_links += response_size[label]
                response_size[label] += 1
                if key[mention] >= 0:
                    common += 1
                    links_in_key += in_key[label]
                    in_key[label] += 1

        rows = edges = isolated = muc_links = common_links = links_in_response = 0
        b3_recalled = b3_correct = lea_recalled = lea_correct = 0.0
        for position in range(key_entities):
            entity = entities[position]
            mention, wanted = first[entity], key_size[entity]
            if wanted == 1 and response[mention] >= 0 and response_size[response[mention]] == 1:
                isolated += 1  # A correct singleton, the commonest case, needs no assignment.
                continue
            edge_starts[rows] = edges
            found = 0
            while mention >= 0:
                label = response[mention]
                if label >= 0:
                    if overlap[label] == 0:
                        edge_target[edges] = label
                        edges += 1
                    overlap[label] += 1
                    links_in_response += found
                    found += 1
                mention = following[mention]
            for edge in range(edge_starts[rows], edges):
                shared, given = overlap[edge_target[edge]], response_size[edge_target[edge]]
                overlap[edge_target[edge]] = 0
                b3_recalled += shared * shared / wanted
                b3_correct += shared * shared / given
                if shared > 1:
                    muc_links += shared - 1
                    common_links += shared * (shared - 1) // 2
                    lea_recalled += shared * (shared - 1) / (wanted - 1)
                    lea_correct += shared * (shared - 1) / (given - 1)
                shared_mentions[edge] = shared
                dice[edge] = 2 * shared / (wanted + given)
            rows += 1
        edge_starts[rows] = edges

        key_pairs = key_mentions * (key_mentions - 1) // 2
        response_pairs = response_mentions * (response_mentions - 1) // 2
        common_pairs = common * (common - 1) // 2
        out = counts[row]
        out[0], out[1] = key_mentions, response_mentions
        out[2], out[3] = key_entities, response_entities
        out[4] = muc_links
        out[5], out[6] = isolated + b3_recalled, isolated + b3_correct
        out[7] = isolated + _assign(rows, edge_starts, edge_target, shared_mentions)
        out[8] = isolated + _assign(rows, edge_starts, edge_target, dice)
        out[9], out[10] = isolated + lea_recalled, isolated + lea_correct
        out[11], out[12], out[13] = key_links, response_links, common_links
        out[14], out[15] = key_pairs - key_links, response_pairs - response_links
        out[16] = common_pairs - links_in_key - links_in_response + common_links
        out[17] = key_pairs + response_pairs - common_pairs
    return counts


@njit(cache=True, error_model="numpy")
def _assign(rows: int, edge_starts: IntArray, edge_target: IntArray, weight: FloatArray) -> float:
    """The weight of the best one-to-one matching of a sparse bipartite graph.

    This is the Hungarian method by shortest augmenting paths, where a row may stay unmatched.
    SciPy's solvers cannot be called from compiled code, and a call to one costs more than
    this whole function.
    """
    integers, reals = np.empty((7, len(weight)), np.int32), np.empty((2, len(weight)))
    owner, held, reached_by, frontier = integers[0], integers[1], integers[2], integers[3]
    reached_through, seen_for, settled_for = integers[4], integers[5], integers[6]
    price, distance = reals[0], reals[1]
    for edge in range(edge_starts[rows]):
        column = edge_target[edge]
        owner[column] = seen_for[column] = settled_for[column] = -1
        price[column] = 0.0

    total = 0.0
    for source in range(rows):
        held[source] = -1
        row, offset, seen = source, 0.0, 0
        giving_up, length = source, 0.0
        while True:
            for edge in range(edge_starts[row], edge_starts[row + 1]):
                column = edge_target[edge]
                cost = offset - weight[edge] + price[column]
                if seen_for[column] != source:
                    seen_for[column] = source
                    frontier[seen] = column
                    seen += 1
                elif settled_for[column] == source or cost >= distance[column]:
                    continue
                distance[column] = cost
                reached_by[column], reached_through[column] = row, edge
            nearest, least = -1, length
            for position in range(seen):
                column = frontier[position]
                if settled_for[column] != source and distance[column] < least:
                    nearest, least = column, distance[column]
            if nearest < 0 or owner[nearest] < 0:
                length = least
                break
            settled_for[nearest] = source
            row = owner[nearest]
            offset = least + weight[held[row]] - price[nearest]
            if offset < length:
                giving_up, length = row, offset

        total -= length
        for position in range(seen):
            column = frontier[position]
            if settled_for[column] == source:
                price[column] += length - distance[column]
        if nearest < 0 and giving_up != source:
            nearest = edge_target[held[giving_up]]
        while nearest >= 0:
            row = reached_by[nearest]
            released = edge_target[held[row]] if row != source else -1
            owner[nearest], held[row] = row, reached_through[nearest]
            nearest = released
    return total
