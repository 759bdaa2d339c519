# %% [markdown]
# # Say it, or show it?
#
# You have a resolver that learnt from one corpus, and a new corpus with other guidelines. What can
# you just tell the model? What must you show it, and at what cost in labels?
#
# You will learn:
#
# - what stating the guidelines is worth, and what a few lines of rules add;
# - how the score grows as you label more;
# - whether labels teach which phrases count, where they end, or what corefers.

# %% tags=["parameters"]
corpus = ""  # A name, file or folder. Empty means gum, or sample if gum cannot be had.
profile = "quick"  # quick: six domains, one seed. full: all, five seeds. published: full, reused.
domains = []  # The domains to use. Empty means the profile's.
seeds = []  # Each draws the labelled text. Empty means as many as draws says.
results_dir = "_build/results"  # Where result tables are written.
metric = "conll"  # The metric of the figures and comparisons.
network = ""  # A bundled model, a file or train. Empty means english-gum for GUM, or else train.
# The targets beside the default corpus.
other_corpora = {"quick": ["litbank"], "full": ["ontogum", "litbank", "craft", "mudoco", "tne"]}
target_corpora = []  # Names or paths of targets of your own, in their place.
stated_types = []  # The types of entity that your own target_corpora mark. Empty means all.
labelled_words = 5000  # How many words of each target are labelled in the main comparison.
target_documents = None  # If given, so many whole documents are labelled there instead.
curve_words = {"quick": [1000], "full": [300, 1000, 20000]}  # The curves' other points.
draws = {"quick": 1, "full": 10}  # How many times the main budget is drawn.
lesser_draws = 3  # How many of those draws the other budgets and methods get.
mention_cost = 0.5  # The time to mark a document's mentions, as a share of that for its chains.
train_documents = {"quick": 16, "full": 0}  # How many of the train split are used. 0 means all.
test_share = 0.3  # The share that is tested, of a target with no test split.
most_tested = 500  # The most documents of a target that are tested.
test_words = {"quick": 3000, "full": 0}  # About how many of their words are tested. 0 means all.
methods = []  # Your own to compare: each module:Class, a model file or a folder of predictions.

# %% tags=["hide-input", "setup"]
import pandas as pd

from corefadapt.lab import comparisons, headline, metrics, named, results, say, start, table

run = start(corpus, profile, domains, seeds, results_dir, stage="what_adapts")
run.use(metric=metric, network=network, methods=methods, mention_cost=mention_cost)
run.use(labelled_words=labelled_words, target_documents=target_documents, lesser_draws=lesser_draws)
given = run.use(other_corpora=other_corpora, target_corpora=target_corpora, draws=draws)
given |= run.use(curve_words=curve_words, train_documents=train_documents)
given |= run.use(stated_types=stated_types)
testing = run.use(test_share=test_share, most_tested=most_tested, test_words=test_words)
say(run.notice)

# %% [markdown]
# ## The targets
#
# | Target | Its text | What can be stated | What a rule can add |
# |---|---|---|---|
# | OntoGUM {cite:p}`zhu2021` | GUM's own | No singletons | |
# | LitBank {cite:p}`bamman2020` | Novels | People, places and organisations | No final *'s* |
# | CRAFT {cite:p}`cohen2017` | Biomedical articles | No singletons | |
# | MuDoCo {cite:p}`martin2020` | Short dialogues | No singletons | Bare nouns and names |
# | TNE {cite:p}`elazar2022` | News, books, reviews, forums | | Base noun phrases |
#
# The source is [the network](network.ipynb), trained on GUM's train split. It finds the mentions
# itself. {py:obj}`~corefadapt.lab.shifts_of` keeps one fixed test set for each target. A **draw**
# takes other documents in a random order until it has the budget of words.

# %%
from corefadapt.lab import own_split, shifts_of

resolver, home = run.network(network), own_split(run.corpus, given["train_documents"])
targets = run.targets(given["target_corpora"], given["other_corpora"]) or [run.made_up()]
types = {target.name: given["stated_types"] for target in targets}
types["litbank"] = ["person", "place", "organization"]
shifts = shifts_of(run, home.sources, targets, **testing, types=types)
main_seeds = run.first_seeds(given["draws"])
lesser_seeds = main_seeds[:lesser_draws]


def drawn(seeds, budgets=1):
    if target_documents:
        return shifts.labelling(round(budgets * target_documents), seeds)
    return shifts.spending([round(budgets * labelled_words)], seeds)


unlabelled_tasks = shifts.spending([0], main_seeds[:1])
main_tasks = drawn(main_seeds)
lesser_tasks = [task for task in main_tasks if task.seed in lesser_seeds]

# %% [markdown]
# ## Say it
#
# The network gives each entity a type, so it can be told which types count: that is `stated`. It
# can also be told to drop singletons, which adds nothing here, since a corpus that marks none is
# scored without them. `stated-by-rule` then trims each span as the corpus's convention has it. We
# wrote the word lists from each corpus's description and 12,000 words of its dev split, and scored
# them on the test sets once, though a simpler rule on determiners had been scored on MuDoCo's
# before. On OntoGUM's and CRAFT's dev splits none of them helped.

# %%
from functools import partial
from itertools import product

from corefadapt import Mention
from corefadapt.lab import evaluate

DETERMINERS = "the a an this that these those my your his her our their all any another".split()
MODIFIERS = "of in to for on from with by at about between that which who where ,".split()
# The words that a span loses at its start, and those before which it ends.
SPANS = {"litbank": ([], []), "mudoco": (DETERMINERS, MODIFIERS), "tne": ([], MODIFIERS)}


def by_rule(found, leading, trailing):
    words, chains = [word.lower() for word in found.text.words], {}
    for mention, chain in zip(found.mentions, found.labels, strict=True):
        first = next((n for n in mention.words() if words[n] not in leading), mention.end - 1)
        end = next((n for n in range(first + 1, mention.end) if words[n] in trailing), mention.end)
        end -= end - first > 1 and words[end - 1] in ("'s", "’s")
        chains.setdefault(Mention(first, end), chain)
    ruled = found.with_mentions(chains)
    return ruled.with_labels(map(chains.get, ruled.mentions))


def answers(task, resolver):
    """Each method's answer to each test document. Singletons are left for the scorer to drop."""
    model = resolver.fit(task.sources, task.labelled).with_guidelines(singletons="keep")
    stated = model.with_guidelines([name for name in task.types if name in model.types] or None)
    for text in task.test:
        found = model.resolve(text, "detect", any_language=True)
        yield "continued" if task.labelled else "source-only", found, [text]
        if not task.labelled:
            yield "stated", (found := stated.resolve(text, "detect", any_language=True)), [text]
            rule = SPANS.get(task.target)
            yield "stated-by-rule", by_rule(found, *rule) if rule else found, [text]


def put(ways, tasks):
    return evaluate({ways.__name__: partial(ways, resolver=resolver)}, tasks)


unlabelled = shifts.in_every_draw(put(answers, unlabelled_tasks), main_seeds)

# %% [markdown]
# ## Show it
#
# **Continued training** goes on training the source network on the labelled text:
# {py:obj}`~corefadapt.lab.Continued` here, and `corefadapt adapt` on the command line. It is told
# nothing, and reads from the labels which types count.

# %%
from corefadapt.lab import AdaptedDetector

main = pd.concat([unlabelled, evaluate({"continued": resolver}, main_tasks)])
points = shifts.spending(given["curve_words"], lesser_seeds)
curve = pd.concat([main, evaluate({"continued": resolver}, points)]).assign(resolver="network")
# A method of your own gets the lesser draws of the main budget, and the first of each other.
offered = lesser_tasks + [task for task in points if task.seed == main_seeds[0]]
curve = run.with_yours(curve, offered, AdaptedDetector())
curve = curve.drop_duplicates(["domain", "method", "target_words", "seed", "document"])

# %% tags=["hide-input"]
from corefadapt.lab import panels, plots, show

lines = {
    named(name): results.intervals(own, ["method", "target_words"], metric, draws=True)
    for name, own in curve.groupby("domain", sort=False)
}
label = f"{metrics.METRIC_LABELS[metric]} F1"
alt = "The score against the number of labelled words, on each target. The table has the figures."
show(plots.curve_plot(lines, "Labelled words", label, log=True), alt)
scores = pd.DataFrame({name: own["score"] for name, own in lines.items()}).swaplevel().sort_index()
table(scores.rename_axis(["Words", None]), f"{label} (%), by labelled words", percent=True)
say(headline.setting(curve, also="Bands are 95% intervals. Lines only join the measured points."))

# %% [markdown]
# ## What each is worth
#
# The bands are wide because test documents differ in how hard they are. That cancels when two
# methods are compared on the same ones, as {py:obj}`~corefadapt.lab.contrast` does, with intervals
# over both the draws and the documents. Labels must beat the best that can be had without them.

# %%
by_target = partial(comparisons.by_target, metric=metric)
saying = by_target(main, "stated-by-rule", "source-only")
showing = by_target(main, "continued", "stated-by-rule")

# %% tags=["hide-input"]
steps = {"Stating and a rule": saying, "Labels, beyond those": showing}
panels.show_panels(steps, metric)
for title, gaps in steps.items():
    comparisons.tabulate(gaps, title, metric)
say(headline.setting(main))
at_main = curve.merge(main[["domain", "target_words"]].drop_duplicates())
for method in run.yours:
    gaps = by_target(at_main, method, "continued")
    comparisons.show_contrasts(gaps, f"{method} against the continued network", metric)

# %% [markdown]
# ## What do the labels teach?
#
# A score from words alone mixes three things: which phrases count, where they end, and what
# corefers. We take them apart in two ways. First, we give both networks the gold mentions, so that
# only linking is left. {py:obj}`~corefadapt.lab.told` states the target's rule on singletons.

# %%
from dataclasses import replace

from corefadapt.lab import told


def retold(task, resolver):
    model = told(resolver.fit(task.sources, task.labelled), task)
    yield "continued" if task.labelled else "source-only", model


def on_gold(tasks):
    return put(retold, [replace(task, detector=None, types=()) for task in tasks])


gold = pd.concat([shifts.in_every_draw(on_gold(unlabelled_tasks), main_seeds), on_gold(main_tasks)])
linking = by_target(gold, "continued", "source-only")
comparisons.tabulate(linking, "On gold mentions: labels, above the source network", metric)

# %% [markdown]
# Second, we sort each answer's errors into [the five
# kinds](error_analysis.ipynb#five-kinds-of-error) of `diff`, and mend one kind after another until
# the answer is the key. A kind costs the points that mending it wins. That depends on the order, so
# we average an order and its reverse. The costs add up to all that the score lacks, and so the
# falls in them add up to a method's gain.

# %%
from corefadapt.lab import differences, measure, mended

KINDS = ["missing", "extra", "boundary", "split", "merged"]


def mending(task, resolver):
    orders = [KINDS[:n] for n in range(6)] + [KINDS[n:] for n in range(1, 5)]
    counts = {}
    for method, answer, (key,) in answers(task, resolver):
        found = differences(key, answer)
        for kinds in orders:
            better = mended(key, answer, [one for one in found if one.kind in kinds])
            row = metrics.compare(key, better, "exact", task.drop_singletons)
            counts[method, *kinds] = counts.get((method, *kinds), 0) + row
    for (method, *kinds), row in counts.items():
        yield {"method": method, "mended": " ".join(kinds), "f1": float(metrics.f1(row, "conll"))}


tasks = unlabelled_tasks + lesser_tasks
stages = measure(partial(mending, resolver=resolver), tasks)
stages["target"] = [named(tasks[number].target) for number in stages["task"]]
stages = stages.pivot_table("f1", ["target", "method"], "mended", sort=False)
costs = pd.DataFrame(index=stages.index)
for n, kind in enumerate(KINDS):
    forwards = stages[" ".join(KINDS[: n + 1])] - stages[" ".join(KINDS[:n])]
    backwards = stages[" ".join(KINDS[n:])] - stages[" ".join(KINDS[n + 1 :])]
    costs[kind] = (forwards + backwards) / 2
gains = costs.rsub(costs.xs("source-only", level="method"), level="target")

# %% tags=["hide-input"]
gains = gains[gains.any(axis=1)].sort_index(level="target", sort_remaining=False)
PARTS = ["Which phrases count"] * 2 + ["Where they end"] + ["What corefers"] * 2
parts = gains.set_axis(gains.index.map(", ".join)).T.groupby(PARTS, sort=False).sum()
panels.show_panels(parts.to_dict("index"))
caption = f"CoNLL points gained, by the kind of error. Labels: mean of {len(lesser_seeds)} draws"
table(gains.assign(all=gains.sum(axis=1)), caption, percent=True)

# %% [markdown]
# Where a corpus marks no singletons, a phrase counts only if it corefers. There a wrong link to an
# unmarked phrase is `extra`, so the split understates linking. Gold mentions give away which
# phrases corefer at all, while an adapted linker has learnt to leave doubtful spans alone, so it
# can lose there. And the source's linker has never seen spans as short as MuDoCo's and TNE's, so
# their gain on gold mentions still holds some of the convention on spans.
#
# Where labels trade `extra` for `split`, have they taught more than caution? `wary` trains nothing.
# It cuts each of the source's links whose chance is under a threshold, and the labels choose that.


# %%
def without_doubtful(model, text, least):
    found, options, labels = model.resolve(text, "detect", any_language=True), {}, {}
    chain = dict(zip(found.mentions, found.labels, strict=True))
    for link in model.links(text, "detect", any_language=True):
        later, earlier = Mention(*link["anaphor"]), Mention(*link["antecedent"])
        if chain.get(later, later) == chain.get(earlier):
            options.setdefault(later, {})[earlier] = link["probability"]
    for mention in found.mentions:
        own = options.get(mention, {})
        labels[mention] = labels[max(own, key=own.get)] if sum(own.values()) > least else mention
    return found.with_labels(labels.values())


def wary(task, resolver):
    model, counts = told(resolver.fit(task.sources), task), {}
    for key, least in product(task.labelled, (0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98)):
        row = metrics.compare(
            key, without_doubtful(model, key, least), "exact", task.drop_singletons
        )
        counts[least] = counts.get(least, 0) + row
    least = max(counts, key=lambda own: metrics.f1(counts[own], "conll"))
    yield from (("wary", without_doubtful(model, text, least), [text]) for text in task.test)


warily = pd.concat([main, put(wary, lesser_tasks)])
for title, pair in {"Caution alone": ("wary", "stated"), "Labels": ("continued", "wary")}.items():
    comparisons.tabulate(by_target(warily, *pair), f"{title}, against {pair[1]}", metric)

# %% [markdown]
# ## Other ways to spend the labels
#
# Is the source needed? `afresh` trains a new network on the labelled text alone, over the same
# encoder. And must chains be marked? {cite:t}`gandhi2023` timed their annotators, and found marking
# mentions nearly twice as fast. So `mentions` gets only the spans, of that much more text. This
# flatters it where no singletons are marked: there an annotator must follow the chains to know
# which spans to mark.

# %%
scratch = [replace(task, sources=()) for task in lesser_tasks]
afresh = evaluate({"afresh": replace(resolver, stored="")}, scratch)
spanned = drawn(lesser_seeds, budgets=1 / mention_cost)
spans_alone = evaluate({"mentions": replace(resolver, mentions_only=True)}, spanned)
ways = pd.concat([afresh, spans_alone, results.select(main, "continued")])
for method, title in ("afresh", "Training afresh"), ("mentions", "Marking mentions alone"):
    gaps = by_target(ways, method, "continued")
    comparisons.tabulate(gaps, f"{title}, against continued training", metric)

# %% tags=["hide-input"]
say(headline.setting(results.select(ways, {"seed": [*lesser_seeds]})))

# %% [markdown]
# ## What adapting costs at home
#
# We test each adapted network on the source's own test split. It is told the source's types and
# its rule on singletons again, so this is the loss that stating cannot undo. What remains of it
# when spans are matched by their heads is not due to where they end.

# %%
(at_home,) = shifts_of(run, home.sources, [run.corpus], **testing).spending([0], main_seeds[:1])
held_out, returns = {document.name for document in at_home.test}, []
for task in lesser_tasks:
    about = {**task.conditions, "adapted_to": task.target}
    if held_out.isdisjoint(document.name for document in task.labelled):
        returns.append(replace(at_home, labelled=task.labelled, seed=task.seed, conditions=about))
unadapted = [replace(task, labelled=()) for task in returns]
ways = pd.concat([afresh, spans_alone, results.select(warily, "wary")])
saved = {"budget": curve, "gold": gold, "ways": ways}
for name, match in (("home", "exact"), ("home-by-head", "head")) if returns else ():
    saved[name] = put(retold, [replace(task, match=match) for task in returns + unadapted])
    losses = by_target(saved[name], "continued", "source-only", by="adapted_to")
    comparisons.tabulate(losses, f"At home, after adapting to each: {match} match", metric)

# %% [markdown]
# ## Beside published systems
#
# Our test sets of OntoGUM and CRAFT are their own test splits. For GUM we score here as the CorefUD
# shared tasks do, by head and without singletons. Still no row of theirs has our setting: we use
# GUM 11.1 without Reddit and only CRAFT's openly licensed articles, and never propose a
# discontinuous mention. Read the tables for scale, and not as a ranking.

# %% tags=["hide-input"]
from corefadapt.lab import papers

as_corefud = replace(at_home, match="head", drop_singletons=True)
saved["published"] = evaluate({"network": resolver}, [as_corefud])
table(results.domain_scores(saved["published"], "conll")[:1].rename(named), "Ours", percent=True)
table(papers.paper_table("published_scores"), "Theirs, as they report them (%)", percent=True)
saved = pd.concat(own.assign(experiment=name) for name, own in saved.items())
run.save("what_adapts", saved.fillna({"resolver": "network"}))

# %% [markdown]
# ## What this cannot show
#
# - **The way of adapting was designed on these corpora.** Its settings were chosen on their dev
#   splits, but we revised them four times after test scores had shown a fault, so the labels'
#   scores may be a little high. Early trials on LitBank may overlap its test set.
# - **The rules are not free of labels.** Someone had to see each convention, and we saw it in more
#   labelled text than a draw has. A better rule, with a parser, would leave labels less to add.
# - The source network was trained once, and an interval over three draws is too narrow. OntoGUM's
#   draws all come from its small dev split, so the larger ones overlap.
# - Equal words are not equal work, since corpora differ in how much they mark. A draw of CRAFT is
#   mostly the opening of one article. TNE's draws are nearly all news, and its test set has none.
# - The encoder is frozen, and training afresh keeps the settings that suit a large corpus.
#   {cite:t}`xia2021` fine-tune theirs, and also find that continuing beats starting afresh.

# %% tags=["answer", "hide-input"]
say(
    f"**In short.** With no labels, stating the guidelines and trimming spans by rule gains "
    f"{comparisons.listed(saying)}. Beyond that, {main.target_words.max():,} labelled words gain "
    f"{comparisons.listed(showing)}. On gold mentions they gain {comparisons.listed(linking)}."
)

# %% [markdown]
# ## Exercises
#
# ### Exercise 1: can unlabelled text teach a guideline?
#
# Answer before you run anything. Then adapt the network to its own answers on the first draw.


# %% tags=["solution"]
def self_taught(task, resolver):
    source = resolver.fit(task.sources)
    guesses = [source.resolve(d, "detect", any_language=True) for d in task.labelled]
    adapted = source.adapt([replace(guess, done=True) for guess in guesses], any_language=True)
    yield "self-training", told(adapted, task)


guessed = put(self_taught, drawn(main_seeds[:1]))
gaps = by_target(pd.concat([main, guessed]), "self-training", "stated")
table(comparisons.contrast_table(gaps), "Self-training, against stating alone")
say("A guideline is a fact about the annotators. Self-training sees only the text and its habits.")
