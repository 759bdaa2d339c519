"""From the ClearNLP trees of spaCy's English models to Universal Dependencies.

The two differ in shape as well as in labels. In UD content words govern function words, so
"is a doctor" is headed by "doctor" and "in Rome" by "Rome", and the first word heads a name or
a coordination.
"""

from itertools import pairwise

from corefadapt.data.annotate.tree import Tree, attach_punctuation

_RENAMED = {
    "ROOT": "root", "acomp": "xcomp", "attr": "xcomp", "auxpass": "aux:pass",
    "csubjpass": "csubj:pass", "dative": "iobj", "dobj": "obj", "intj": "discourse",
    "meta": "dep", "neg": "advmod", "nmod": "compound", "nsubjpass": "nsubj:pass",
    "oprd": "xcomp", "pcomp": "advcl", "pobj": "obl", "poss": "nmod:poss",
    "preconj": "cc:preconj", "predet": "det:predet", "prt": "compound:prt",
    "quantmod": "advmod", "relcl": "acl:relcl", "": "dep",
}  # fmt: skip
_NOMINAL = frozenset({"NOUN", "PROPN", "PRON", "NUM", "DET", "SYM"})
_PREPOSITIONS = ("prep", "agent", "dative")
_TITLES = frozenset({"mr", "mrs", "ms", "miss", "dr", "prof", "sir", "st", "lady", "lord"})
_FIXED = {
    ("because", "of"), ("such", "as"), ("instead", "of"), ("according", "to"), ("due", "to"),
    ("rather", "than"), ("so", "that"), ("of", "course"), ("prior", "to"),
}  # fmt: skip


def _reports(tree: Tree, verb: int, clause: int) -> bool:
    """Whether the clause is what a following verb reports, as in "it rained, she said"."""
    lemma, complements = tree.lemmas[verb], tree.children(verb, "dobj", "xcomp", "ccomp")
    return lemma in ("tell", "ask", "say") or (lemma != "be" and complements == [clause])


def _complements(tree: Tree) -> None:
    """Tell clauses with a subject from those without, and both from clauses merely strung on."""
    for clause in tree.having("ccomp"):
        verb, subjects = tree.heads[clause], tree.children(clause, "nsubj")
        finite = {"VBD", "VBP", "VBZ", "MD"} & {
            tree.xpos[word] for word in [clause, *tree.children(clause, "aux", "auxpass")]
        }
        if tree.upos[verb] == "NOUN":
            tree.relations[clause] = "acl"
        elif clause > verb and subjects and not finite and not tree.children(clause, "mark"):
            tree.attach(subjects[0], verb, "dobj")  # "let him go": "him" is the object of "let".
            tree.relations[clause] = "xcomp"
        elif clause < verb and not _reports(tree, verb, clause):
            tree.attach(clause, tree.heads[verb], tree.relations[verb])
            tree.attach(verb, clause, "parataxis")


def _expletives(tree: Tree) -> None:
    """In "it is best to wait" the clause is the subject and "it" holds its place."""
    for word in tree.having("nsubj"):
        verb = tree.heads[word]
        if tree.words[word].lower() != "it":
            continue
        if tree.lemmas[verb] in ("rain", "snow"):
            tree.relations[word] = "expl"
        elif tree.lemmas[verb] == "be" and tree.children(verb, "acomp", "attr"):
            for clause in [c for c in tree.children(verb, "xcomp", "ccomp") if c > verb][:1]:
                tree.relations[word], tree.relations[clause] = "expl", "csubj"


def _modifiers(tree: Tree) -> None:
    """UD names a modifier by what it modifies, which must be read before heads move."""
    for word in tree.having(*_PREPOSITIONS, "npadvmod"):
        relation, of_noun = tree.relations[word], tree.upos[tree.heads[word]] in _NOMINAL
        if relation == "npadvmod":
            tree.relations[word] = "nmod:unmarked" if of_noun else "obl:unmarked"
        elif relation == "agent":
            tree.relations[word] = "obl:agent"
        elif tree.children(word, "pcomp") and not tree.children(word, "pobj"):
            tree.relations[word] = "acl" if of_noun else "advcl"
        elif relation == "prep" or tree.children(word, "pobj"):
            tree.relations[word] = "nmod:prep" if of_noun else "obl"


def _copulas(tree: Tree) -> None:
    for verb in [word for word, lemma in enumerate(tree.lemmas) if lemma == "be"]:
        if tree.relations[verb] in ("aux", "auxpass"):
            continue
        if any(tree.words[word].lower() == "there" for word in tree.children(verb, "expl")):
            tree.upos[verb] = "VERB"
            for subject in tree.children(verb, "attr"):
                tree.relations[subject] = "nsubj"
            continue
        predicates = tree.children(verb, "attr", "acomp")
        for relations in ("obl",), ("ccomp", "xcomp"), ("advmod",):
            predicates = predicates or [w for w in tree.children(verb, *relations) if w > verb]
        if predicates:
            if tree.relations[predicates[-1]] in ("ccomp", "xcomp"):
                for subject in tree.children(verb, "nsubj"):
                    tree.relations[subject] = "nsubj:outer"
            tree.promote(predicates[0], "cop")
            tree.upos[verb] = "AUX"


def _prepositions(tree: Tree) -> None:
    # Backwards, so that in "out of the house" the noun rises past both.
    for word in reversed(range(len(tree.words))):
        objects = tree.children(word, "pobj") or tree.children(word, "pcomp")
        if not objects and tree.xpos[word] == "IN":
            objects = [w for w in tree.children(word, "obl") if tree.children(w, "case")]
        if objects:
            is_clause = tree.upos[objects[0]] in ("VERB", "AUX") or tree.children(objects[0], "cop")
            tree.promote(objects[0], "mark" if is_clause else "case")
    for word in tree.having("aux"):
        if tree.xpos[word] == "TO":
            tree.relations[word] = "mark"


def _coordinations(tree: Tree) -> None:
    for word in tree.having("cc"):
        following = [w for w in tree.children(tree.heads[word], "conj") if w > word]
        if following:
            tree.heads[word] = following[0]
    for word in tree.having("conj"):
        if tree.relations[tree.heads[word]] == "conj":
            tree.heads[word] = tree.heads[tree.heads[word]]


def _names(tree: Tree) -> None:
    """A person's name has no inner structure: its first word heads it, after any title."""
    for last in reversed(range(len(tree.words))):
        if tree.entity_tags[last] != "PERSON" or tree.relations[last] in ("compound", "flat"):
            continue
        parts = []
        for word in tree.children(last, "compound"):
            if tree.entity_tags[word] != "PERSON" or tree.words[word].lower().strip(".") in _TITLES:
                tree.relations[word] = "nmod:desc"
            elif word < last:
                parts.append(word)
        parts += [child for part in parts for child in tree.children(part, "compound")]
        first = min(parts, default=last)
        if first < last and tree.entity_tags[first] == "PERSON":
            for part in parts:
                tree.attach(part, last, "flat")
            tree.promote(first, "flat")


def _fixed_expressions(tree: Tree) -> None:
    lower = [word.lower() for word in tree.words]
    for first, pair in enumerate(pairwise(lower)):
        second = first + 1
        if pair not in _FIXED:
            continue
        if tree.heads[first] == second:
            tree.promote(first, "fixed")
        elif tree.heads[first] == tree.heads[second] >= 0:
            if tree.relations[second] in ("case", "mark", "cc"):
                tree.relations[first] = tree.relations[second]
            tree.attach(second, first, "fixed")


def _tags(tree: Tree) -> None:
    for word, (tag, relation) in enumerate(zip(tree.xpos, tree.relations, strict=True)):
        if tag == "WRB":
            tree.upos[word] = "ADV"
        elif tag == "IN" and relation in ("case", "mark"):
            tree.upos[word] = "ADP" if relation == "case" else "SCONJ"


def to_universal(tree: Tree) -> Tree:
    """Rewrite a ClearNLP tree in place, and return it."""
    steps = _complements, _expletives, _modifiers, _copulas, _prepositions, _coordinations, _names
    for step in steps:
        step(tree)
    # ClearNLP's own "nmod" is a premodifier, so UD's waits under another name until now.
    tree.relations = [_RENAMED.get(r, r).removesuffix(":prep") for r in tree.relations]
    _fixed_expressions(tree)
    _tags(tree)
    attach_punctuation(tree)
    return tree
