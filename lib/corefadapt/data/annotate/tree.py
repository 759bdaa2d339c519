"""One sentence's dependency tree while it is being built."""

from collections.abc import Iterable
from dataclasses import dataclass

from corefadapt.data.document import Syntax

_OPENING = frozenset({"``", "-LRB-"})
_CLOSING = frozenset({"''", "-RRB-"})
_FUNCTION_WORDS = frozenset({"punct", "case", "mark", "det", "cc", "aux", "aux:pass", "cop"})


@dataclass
class Tree:
    """The columns of `Syntax` as lists, with heads counted inside the sentence."""

    words: list[str]
    lemmas: list[str]
    upos: list[str]
    xpos: list[str]
    feats: list[str]
    heads: list[int]
    relations: list[str]
    entity_tags: list[str]

    def having(self, *relations: str) -> list[int]:
        """The words that bear one of these relations."""
        return [word for word, relation in enumerate(self.relations) if relation in relations]

    def children(self, head: int, *relations: str) -> list[int]:
        """A word's dependants, or those of them that bear one of these relations."""
        return [
            word
            for word, parent in enumerate(self.heads)
            if parent == head and (not relations or self.relations[word] in relations)
        ]

    def attach(self, word: int, head: int, relation: str) -> None:
        self.heads[word], self.relations[word] = head, relation

    def promote(self, word: int, relation: str) -> None:
        """Give a word its head's place and dependants, and hang the head below it."""
        head = self.heads[word]
        for child in self.children(head):
            self.heads[child] = word
        self.attach(word, self.heads[head], self.relations[head])
        self.attach(head, word, relation)

    def ancestry(self, word: int) -> list[int]:
        """A word, its head, and so on up to the root."""
        line = [word]
        while self.heads[line[-1]] >= 0:
            line.append(self.heads[line[-1]])
        return line


def attach_punctuation(tree: Tree) -> None:
    """Hang each mark on the phrase that it sets off, and a final one on the root, as UD does."""
    marks = tree.having("punct")
    for mark in marks:
        for child in tree.children(mark):
            tree.heads[child] = tree.heads[mark]
    content = [word for word, relation in enumerate(tree.relations) if relation != "punct"]
    for mark in marks:
        left = tree.ancestry(max((w for w in content if w < mark), default=content[0]))
        right = tree.ancestry(min((w for w in content if w > mark), default=content[-1]))
        if not content[0] < mark < content[-1]:
            if tree.xpos[mark] not in _OPENING | _CLOSING:
                tree.heads[mark] = left[-1]
            continue
        ending = [word for word in left if word not in right]
        starting = [word for word in right if word not in left]
        tag, hangs_left = tree.xpos[mark], starting and tree.heads[starting[-1]] < mark
        opens = tag in _OPENING or (hangs_left and tag not in _CLOSING)
        sides = (starting, ending) if opens else (ending, starting)
        tops = [side[-1] for side in sides if side]
        tree.heads[mark] = min(tops, key=lambda top: tree.relations[top] in _FUNCTION_WORDS)


def join(sentences: Iterable[list[Tree]], origin: str) -> tuple[Syntax, tuple[str, ...]]:
    """A document's syntax and entity tags. Each sentence, even in pieces, gets one root."""
    whole = Tree([], [], [], [], [], [], [], [])
    for pieces in sentences:
        root = -1
        for tree in pieces:
            offset = len(whole.words)
            for column, values in vars(tree).items():
                getattr(whole, column).extend(values)
            for word, head in enumerate(tree.heads, offset):
                if head >= 0:
                    whole.heads[word] += offset
                elif root >= 0:
                    whole.attach(word, root, "parataxis")
                else:
                    root = word
    columns = {name: tuple(values) for name, values in vars(whole).items() if name != "words"}
    tags = columns.pop("entity_tags")
    return Syntax(**columns, origin=origin), tags
