# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Say it, or show it?
#
# You have a resolver that learnt from one corpus, and a new corpus with other guidelines. What can
# you just tell the model? What must you show it, and at what cost in labels?
#
# You will learn:
#
# - what stating the guidelines is worth, in labelled words;
# - how the score grows as you label more;
# - how continued training compares with the other ways to use the same labels.

# %% tags=["parameters"]
corpus = ""  # A name, file or folder. Empty means gum, or sample if gum cannot be had.
profile = "quick"  # quick: six domains, one seed. full: all, five seeds. published: full, reused.
domains = []  # The domains to use. Empty means the profile's.
seeds = []  # Each draws the labelled text. Empty means one draw in quick, and ten in full.
results_dir = "_build/results"  # Where result tables are written.
labelled_words = 5000  # How many words of each target are labelled in the main comparison.
target_documents = None  # If given, so many whole documents are labelled there instead.
metric = "conll"  # The metric of the figures and comparisons.
curve_words = [1000, 2000, 20000]  # The curves' other points. The quick profile takes the first.
target_corpora = []  # Names or paths. Empty: litbank, mudoco and, in full, ontogum and craft.
stated_types = []  # The types of entity that your own target_corpora mark. Empty means all.
test_words = 0  # Words tested in each target corpus. 0 means 3,000 in quick and all in full.
# english, a model file, train or none. Empty: none in quick, and in full english for GUM.
network = ""
methods = []  # Your own to compare: each module:Class, or a folder of predictions.

# %% tags=["hide-input"]
import pandas as pd

from corefadapt.lab import comparisons, escape, headline, metrics, results, say, start, table

run = start(corpus, profile, domains, seeds, results_dir, stage="what_adapts")
run.use(labelled_words=labelled_words, target_documents=target_documents, metric=metric)
run.use(test_words=test_words, network=network, methods=methods)
lists = run.use(target_corpora=target_corpora, curve_words=curve_words, stated_types=stated_types)
named_targets, curve_words, stated_types = lists.values()
label, quick = metrics.METRIC_LABELS[metric], run.profile == "quick"
say(run.notice)

# %% [markdown]
# ## The targets
#
# | Target | Its text | What its guidelines let us state | What they do not |
# |---|---|---|---|
# | LitBank | Novels | People, places and organisations | Vehicles; which links count |
# | CRAFT | Biomedical articles | No singletons | Where a mention ends |
# | MuDoCo | Short dialogues | No singletons | Spans without their determiners |
# | OntoGUM | GUM's own | No singletons | No link to a predicate |
#
# The table follows the corpora's own descriptions: {cite:t}`bamman2020`, {cite:t}`cohen2017`,
# {cite:t}`martin2020` and {cite:t}`zhu2021`. The source is the corpus's train split. Models find
# the mentions themselves. The network gets only words, sentences and speakers, and the ranker also
# reads trees, which on GUM's texts are gold. {py:obj}`~corefadapt.lab.shifts_of` keeps one fixed
# test set for each target: its own test split, or at most 500 documents of it. A **draw** takes
# other documents in a random order until it has the budget of words, and cuts the last between
# sentences. Documents with no mention are left out. The numbers of draws below are the full
# profile's: the quick one has one draw, a few test documents and no star.

# %%
from corefadapt.lab import count_words, resolvers_of, shifts_of

resolvers = resolvers_of(run, network)
best = list(resolvers)[-1]
shifts = shifts_of(run, named_targets, test_words=test_words)


def drawn(shifts, draws):
    if target_documents:
        return shifts.labelling(target_documents, draws=draws)
    return shifts.spending(labelled_words, draws=draws)


nothing, ten, three = shifts.spending(0, draws=1), drawn(shifts, 10), drawn(shifts, 3)

# %% tags=["hide-input"]
say(shifts.notice)
if best != "network":
    say("**The network is left out,** and the ranker knows no types: `-p network english` adds it.")
sizes = pd.DataFrame(
    (t.target, part, len(own), count_words(own), sum(len(d.mentions) for d in own))
    for t in ten
    for part, own in (("one draw", t.labelled), ("the test", t.test))
).set_axis(["Target", "Part", "Documents", "Words", "Mentions"], axis=1)
table(sizes.groupby(["Target", "Part"]).mean(), "Sizes, as a mean over the draws", digits=0)

# %% [markdown]
# ## Say it
#
# The network gives each entity a type, so it can be told which types count, and whether an entity
# that is mentioned once does. That is `with_guidelines` of a {py:obj}`~corefadapt.Model`. We take
# both from what each corpus's makers say that it marks, and never from a score.

# %%
from functools import partial

from corefadapt.lab import evaluate

GUIDELINES = {
    "craft": ([], "drop"),
    "litbank": (["person", "place", "organization"], "keep"),
    "mudoco": ([], "drop"),
    "ontogum": ([], "drop"),
}


def told(model, task):
    otherwise = stated_types, "drop" if task.drop_singletons else "keep"
    types, singletons = GUIDELINES.get(task.target, otherwise)
    return model.with_guidelines(types if model.types else None, singletons)


def untaught(task, resolver):
    source = resolver.fit(task.sources)
    yield "source-only", source
    yield "stated", told(source, task)


def put(ways, tasks, name=best):
    return evaluate({ways.__name__: partial(ways, resolver=resolvers[name])}, tasks, resolver=name)


unlabelled = shifts.in_every_draw(put(untaught, nothing))

# %% [markdown]
# ## Show it
#
# **Continued training** goes on training the source model on the labelled text:
# {py:obj}`~corefadapt.lab.Continued` here, and `corefadapt adapt` on the command line. Stated types
# act on a model's output, and the labels show the rule on singletons anyway. So stating before it
# learns or after comes to the same, and one training serves both. The main budget has ten draws,
# and the other points of the curve have three. The star is one model, which learnt from all of the
# target's documents outside the test set. MuDoCo has none, because its thousands of dialogues are
# slow to train on.


# %%
def taught(task, resolver):
    adapted = resolver.fit(task.sources, task.labelled)
    yield "continued", adapted
    yield "stated+continued", told(adapted, task)


main = pd.concat([unlabelled, put(taught, ten)])
points = put(taught, shifts.spending(*curve_words[: 1 if quick else None], draws=3))
curve = pd.concat([main, points])
curve = curve.drop_duplicates(["domain", "method", "target_words", "seed", "document"])
parts = {"budget": curve}
if not quick and (complete := [task for task in shifts.complete if len(task.labelled) <= 1000]):
    parts["all"] = put(taught, complete)

# %% tags=["hide-input"]
from corefadapt.lab import label_curves

curves = label_curves.curves(pd.concat(parts, names=["experiment"]).reset_index(0), metric)
label_curves.show_curves(curves, metric)
say(f"{headline.setting(curve)} Bands are 95% intervals over draws and test documents.")
lines = {target: own["score"]["stated+continued"] for target, own in curves.items()}
if dips := ", ".join(target for target, line in lines.items() if line.iloc[1] < line.iloc[0]):
    say(f"Too few labels may do harm: on {escape(dips)} the first point lies below stating alone.")

# %% [markdown]
# ## What each is worth
#
# The bands above are wide because test documents differ in how hard they are. That cancels when two
# methods are compared on the same ones, as {py:obj}`~corefadapt.lab.contrast` does. Its intervals
# cover both the draw and the test documents.

# %%
from corefadapt.lab import contrast

gains = {
    f"{method}: {target}": contrast(rows, method, "source-only", metric)
    for method in ("stated", "continued", "stated+continued")
    for target, rows in main.groupby("domain")
}
comparisons.show_contrasts(gains, f"Above the source {best}", metric)

# %% tags=["hide-input"]
say(headline.setting(main))
sayable = max(curves, key=lambda target: gains[f"stated: {target}"].difference)
stating, words = gains[f"stated: {sayable}"], label_curves.worth(curves[sayable])
price = "more than our largest budget" if pd.isna(words) else f"about {round(words, -2):,.0f} words"
on_stating = "Stating the guidelines adds nothing that we can measure."
if best != "network":
    on_stating = "This run had only the ranker, which cannot be told which types to mark."
if stating.low > 0:
    on_stating = (
        f"Stating the guidelines adds {100 * stating.difference:.0f} points on {escape(sayable)}, "
        f"as much as labelling {price}."
    )
say(on_stating)

# %% [markdown]
# Where only the rule on singletons can be stated, stating adds exactly nothing. A corpus that marks
# none is scored without them, so the scorer has already applied that rule for every model. The
# first exercise takes that help away.
#
# ## Other ways to use the same labels
#
# | Method | What it does with the labelled text |
# |---|---|
# | `finder-only`, `linker-only` | Takes that half of `continued`, and the source model's other |
# | `no-pseudo-singletons` | As `continued`, but takes the target's silence at its word |
# | `self-training` | Ignores the labels, and continues on the source model's own predictions |
# | `threshold-only` | Ignores it, and only lowers the threshold for mentions |
# | `more-source` | Ignores it, and continues on as many new words of the *source* corpus |
#
# A target without singletons does not say that an unmarked phrase is no mention, only that nothing
# else refers to it. A model that takes it for no mention may forget what mentions look like. So
# `continued` keeps such phrases as **pseudo-singletons**: mentions in no chain.
# {py:obj}`~corefadapt.lab.combined` joins the halves of two models. Adapting to such a target also
# makes a model accept less likely mentions, since a wrong one that stays alone costs nothing.
# `threshold-only` gives the network that and no more. The other methods have three draws.

# %%
from dataclasses import replace

from corefadapt.lab import combined, with_lower_threshold


def variants(task, resolver):
    source, adapted = resolver.fit(task.sources), resolver.fit(task.sources, task.labelled)
    yield "finder-only", combined(finder=adapted, linker=source)
    yield "linker-only", combined(finder=source, linker=adapted)
    if task.drop_singletons:
        literal = replace(resolver, pseudo_singletons=False)
        yield "no-pseudo-singletons", literal.fit(task.sources, task.labelled)
    guesses = [source.resolve(d, "detect", any_language=True) for d in task.labelled]
    if any(len(guess.chains()) < len(guess.mentions) for guess in guesses):
        yield "self-training", source.adapt(replace(guess, done=True) for guess in guesses)


def eager(task, resolver):
    yield "threshold-only", with_lower_threshold(resolver.fit(task.sources))


ways = pd.concat([main, put(variants, three)])
if best == "network" and (dropped := [task for task in nothing if task.drop_singletons]):
    ways = pd.concat([ways, shifts.in_every_draw(put(eager, dropped))])

# %%
at_home = {task.seed: task for task in drawn(shifts_of(run, [run.corpus]), 3)}
controls = []
for task in three:
    home, tested = at_home[task.seed], {document.name for document in task.test}
    further = [document for document in home.labelled if document.name not in tested]
    controls.append(replace(task, labelled=further, conditions=home.conditions))
control = evaluate({"more-source": resolvers[best]}, controls, resolver=best)
ways = pd.concat([ways, control])

# %% tags=["hide-input"]
sides = {m: (m, "source-only") for m in ("finder-only", "linker-only", "self-training")}
sides |= {m: (m, "source-only") for m in ("threshold-only", "more-source")}
sides["pseudo-singletons"] = "continued", "no-pseudo-singletons"
in_three = results.select(ways, {"seed": sorted({task.seed for task in three})})
gaps = {n: contrast(in_three, *own, metric) for n, own in sides.items() if {*own} <= {*ways.method}}
comparisons.show_contrasts(gaps, f"What each adds to the {best}, mean over its targets", metric)
table(results.domain_scores(in_three, metric).iloc[:-1].T, f"{label} F1 (%)", percent=True)
say(headline.setting(in_three))

# %% [markdown]
# Set these beside three findings with other models. {cite:t}`xia2021` found that continued training
# helps, and most when target documents are few. {cite:t}`gandhi2023` found that adapting the finder
# matters more than adapting the linker. {cite:t}`toshniwal2021` augmented their data to make up for
# differing annotation, as pseudo-singletons do here.
#
# ## The ranker, and starting afresh
#
# The ranker is quick enough to train from nothing: on the labelled text (`target-only`), or on that
# and 40 source documents (`union`). `adaptive` links the continued ranker's mentions with the
# ensemble of {cite:t}`yang2012`, in one draw and where documents are short enough. The last two
# need the full profile.

# %%
from corefadapt.lab import AdaptedDetector, AdaptiveEnsemble, TargetOnly


def afresh(task, resolver):
    yield "target-only", task.fit(TargetOnly(resolver))
    if not quick:
        yield "union", resolver.fit([*task.sources[:40], *task.labelled])


def ensemble(task, resolver):
    finder = resolver.fit(task.sources, task.labelled)
    yield "adaptive", combined(finder=finder, linker=task.fit(AdaptiveEnsemble()))


ranker = [put(afresh, three, "ranker")]
if best != "ranker":
    ranker += [shifts.in_every_draw(put(untaught, nothing, "ranker")), put(taught, three, "ranker")]
short = [task for task in drawn(shifts, 1) if max(len(d.text.words) for d in task.test) <= 5000]
if short and not quick:
    ranker.append(put(ensemble, short, "ranker"))
# A method of your own that only links gets the mentions of the ranker's `continued` finder.
parts["ways"] = run.with_yours(
    pd.concat([ways, *ranker]), three, AdaptedDetector(), resolver="ranker"
)

# %% tags=["hide-input"]
wanted = ["continued", "source-only", "target-only", "union", "adaptive", *run.yours]
rows = results.select(parts["ways"], {"resolver": "ranker", "method": wanted})
table(
    results.domain_scores(rows, metric).iloc[:-1].T, f"{label} F1 (%) of the ranker", percent=True
)
gaps = {m: contrast(rows, m, "continued", metric) for m in wanted[1:] if m in set(rows["method"])}
comparisons.show_contrasts(gaps, "Against the continued ranker, mean over its targets", metric)
say(headline.setting(rows))
by_target = {
    t: contrast(own, "continued", "source-only", metric) for t, own in rows.groupby("domain")
}
if harmed := ", ".join(target for target, gap in by_target.items() if gap.high < 0):
    say(f"The mean hides a failure: on {escape(harmed)}, adapting makes the ranker worse.")

# %% [markdown]
# ## Beside published systems
#
# In the full profile our test sets of OntoGUM and CRAFT are their own test splits, so the curves
# above can be set beside these figures. For GUM we score as the CorefUD shared tasks do, by head
# and without singletons.

# %%
from corefadapt.lab import own_split, papers

if run.corpus.name == "gum" and not quick:
    as_corefud = replace(own_split(run).from_words(), match="head", drop_singletons=True)
    parts["published"] = evaluate(resolvers, [as_corefud]).assign(domain="all")
    ours = results.mean_scores(parts["published"], "conll").rename("CoNLL")
    table(ours, "Ours on GUM's test split: CoNLL F1 (%)", percent=True)
table(papers.paper_table("published_scores"), "Theirs, as they report them (%)", percent=True)
run.save("what_adapts", pd.concat(own.assign(experiment=name) for name, own in parts.items()))

# %% [markdown]
# No row of theirs has our setting. We use GUM 11.1 without its Reddit genre, and only the openly
# licensed articles of CRAFT. The ranker reads GUM's gold trees. Our encoder is frozen, and our
# models never propose a discontinuous mention. Read the two tables for scale, and not as a ranking.
#
# ## What this cannot show
#
# - The way of adapting was designed on these same corpora. The 30 test excerpts of LitBank are
#   outside the 40 that its settings were chosen or checked on, but early trials used books that
#   were not recorded, and those may overlap. Parts of the other test sets served to report scores
#   before, and for no choice.
# - We knew that stating helps on LitBank before we ran this. One corpus cannot say how often
#   guidelines differ in a way that can be stated.
# - An interval over three draws is too narrow, and the star has none over training. Each source
#   model was trained once.
# - OntoGUM's draws all come from its small dev split, so the larger ones overlap and their band is
#   too narrow. Its star also learns from the train split.
# - Equal words are not equal work: the table of sizes gives the mentions to mark. A draw of CRAFT
#   is mostly the opening of one article.

# %% tags=["answer", "hide-input"]
shown = [gains[f"stated+continued: {t}"].first - gains[f"stated: {t}"].first for t in curves]
ends = " to ".join(dict.fromkeys(map(comparisons.points, (min(shown), max(shown)))))
say(
    f"**In short.** {on_stating} After stating what we can, "
    f"{headline.labelled(main)} change the {best}'s score by "
    f"{ends} points. {shifts.notice}"
)

# %% [markdown]
# ## Exercises
#
# ### Exercise 1: a scorer that does not help
#
# Take the targets that mark no singletons, and let the source model's singletons count
# against it. What is stating worth now?


# %% tags=["solution"]
def dropping(task, resolver):
    source = resolver.fit(task.sources)
    yield "as it comes", source
    yield "stated", source.with_guidelines(singletons="drop")


if strict := [replace(task, drop_singletons=False) for task in nothing if task.drop_singletons]:
    unhelped = contrast(put(dropping, strict), "stated", "as it comes", metric)
    say(
        f"It is worth {comparisons.change(unhelped)} on average. A user's output is judged as it "
        "stands, so state this rule even though the book's scores do not reward it."
    )

# %% [markdown]
# ### Exercise 2: why can self-training not learn a guideline?
#
# Answer before you run anything. Then count the mentions that each model proposes.

# %% tags=["solution"]
counts = in_three.groupby(["domain", "method"])[["key_mentions", "response_mentions"]].sum()
proposed = (counts["response_mentions"] / counts["key_mentions"]).unstack()
table(proposed.filter(["source-only", "self-training", "continued"]), "For each marked one", 2)
say(
    "A guideline is a fact about the annotators, and is nowhere in the text. Self-training sees "
    "only the text and the source's own habits, so nothing pulls its count towards the target's."
)
