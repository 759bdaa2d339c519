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
# - how continued training compares with the other ways to use the same labels;
# - whether to mark chains or only mentions, and whether it matters which text.

# %% tags=["parameters"]
corpus = ""  # A name, file or folder. Empty means gum, or sample if gum cannot be had.
profile = "quick"  # quick: six domains, one seed. full: all, five seeds. published: full, reused.
domains = []  # The domains to use. Empty means the profile's.
seeds = []  # Each draws the labelled text. Empty means as many as draws says.
results_dir = "_build/results"  # Where result tables are written.
metric = "conll"  # The metric of the figures and comparisons.
network = ""  # A bundled model, a file or train. Empty means english-gum for GUM, or else train.
# The targets beside the default corpus.
other_corpora = {"quick": ["litbank", "mudoco"], "full": ["litbank", "mudoco", "ontogum", "craft"]}
target_corpora = []  # Names or paths of targets of your own, in their place.
stated_types = []  # The types of entity that your own target_corpora mark. Empty means all.
labelled_words = 5000  # How many words of each target are labelled in the main comparison.
target_documents = None  # If given, so many whole documents are labelled there instead.
curve_words = {"quick": [1000], "full": [1000, 2000, 20000]}  # The curves' other points.
most_labelled = {"quick": 0, "full": 1000}  # A target of up to so many documents is labelled whole.
draws = {"quick": 1, "full": 10}  # How many times the main budget is drawn.
lesser_draws = 3  # How many of those draws the other budgets and methods get.
effort_draws = 5  # How many of them compare mentions with chains.
mention_cost = 0.5  # The time to mark a document's mentions, as a share of that for its chains.
pool_budgets = 25  # How many budgets of text there are to choose from.
looked_at = {"quick": 2, "full": 6}  # How many of those are read to find the doubtful.
opening_words = 500  # The length of a document's opening.
train_documents = {"quick": 16, "full": 0}  # How many of the train split are used. 0 means all.
test_share = 0.3  # The share that is tested, of a target with no test split.
most_tested = 500  # The most documents of a target that are tested.
test_words = {"quick": 3000, "full": 0}  # About how many of their words are tested. 0 means all.
methods = []  # Your own to compare: each module:Class, a model file or a folder of predictions.

# %% tags=["hide-input"]
import pandas as pd

from corefadapt.lab import comparisons, escape, headline, metrics, results, say, start, table

run = start(corpus, profile, domains, seeds, results_dir, stage="what_adapts")
run.use(metric=metric, network=network, methods=methods, mention_cost=mention_cost)
run.use(labelled_words=labelled_words, target_documents=target_documents, pool_budgets=pool_budgets)
run.use(lesser_draws=lesser_draws, effort_draws=effort_draws, opening_words=opening_words)
given = run.use(other_corpora=other_corpora, target_corpora=target_corpora, draws=draws)
given |= run.use(curve_words=curve_words, most_labelled=most_labelled, looked_at=looked_at)
given |= run.use(train_documents=train_documents, stated_types=stated_types)
testing = run.use(test_share=test_share, most_tested=most_tested, test_words=test_words)
stated_types, label = given["stated_types"], metrics.METRIC_LABELS[metric]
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
# {cite:t}`martin2020` and {cite:t}`zhu2021`. The source is the corpus's train split. The network
# finds the mentions itself, from words, sentences and speakers. {py:obj}`~corefadapt.lab.shifts_of`
# keeps one fixed test set for each target. A **draw** takes other documents in a random order until
# it has the budget of words, and cuts the last between sentences. Documents with no mention are
# left out.

# %%
from corefadapt import Corpus
from corefadapt.lab import count_words, own_split, shifts_of

resolver, home = run.network(network), own_split(run.corpus, given["train_documents"])
made_up = Corpus("made-up", tuple(d.without_singletons() for d in run.corpus if d.split != "train"))
targets = run.targets(given["target_corpora"], given["other_corpora"])
shifts = shifts_of(run, home.sources, targets or [made_up], **testing)
main_seeds = run.first_seeds(given["draws"])
lesser_seeds = main_seeds[:lesser_draws]


def drawn(shifts, seeds, budgets=1):
    if target_documents:
        return shifts.labelling(round(budgets * target_documents), seeds)
    return shifts.spending([round(budgets * labelled_words)], seeds)


unlabelled_tasks = shifts.spending([0], main_seeds[:1])
main_tasks, lesser_tasks = drawn(shifts, main_seeds), drawn(shifts, lesser_seeds)

# %% tags=["hide-input"]
notice = (not targets) * (
    "**No other corpus is used in this run,** so the one target is made up: the source corpus's "
    "other documents, without their singletons. `target_corpora` names real ones."
)
say(notice)
sizes = pd.DataFrame(
    (t.target, part, len(own), count_words(own), sum(len(d.mentions) for d in own))
    for t in main_tasks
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


def put(ways, tasks):
    return evaluate({ways.__name__: partial(ways, resolver=resolver)}, tasks, resolver="network")


unlabelled = shifts.in_every_draw(put(untaught, unlabelled_tasks), main_seeds)

# %% [markdown]
# ## Show it
#
# **Continued training** goes on training the source model on the labelled text:
# {py:obj}`~corefadapt.lab.Continued` here, and `corefadapt adapt` on the command line. Stated types
# act on a model's output, and the labels show the rule on singletons anyway. So they are stated
# after it has learnt, and one training serves both. The star is one model, which
# learnt from all of the target's documents outside the test set. MuDoCo has none, because its
# thousands of dialogues are slow to train on.


# %%
def taught(task, resolver):
    adapted = resolver.fit(task.sources, task.labelled)
    yield "continued", adapted
    yield "stated+continued", told(adapted, task)


main = pd.concat([unlabelled, put(taught, main_tasks)])
points = put(taught, shifts.spending(given["curve_words"], lesser_seeds))
curve = pd.concat([main, points])
curve = curve.drop_duplicates(["domain", "method", "target_words", "seed", "document"])
parts = {"budget": curve}
if complete := [task for task in shifts.complete if len(task.labelled) <= given["most_labelled"]]:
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

compare = partial(contrast, metric=metric, draws=True)
gains = {
    f"{method}: {target}": compare(rows, method, "source-only")
    for method in ("stated", "continued", "stated+continued")
    for target, rows in main.groupby("domain")
}
comparisons.show_contrasts(gains, "Above the source network", metric)

# %% tags=["hide-input"]
say(headline.setting(main))
sayable = max(curves, key=lambda target: gains[f"stated: {target}"].difference)
stating, words = gains[f"stated: {sayable}"], label_curves.worth(curves[sayable])
price = "more than our largest budget" if pd.isna(words) else f"about {round(words, -2):,.0f} words"
on_stating = "Stating the guidelines adds nothing that we can measure."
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
# `threshold-only` gives the network that and no more.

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


ways = pd.concat([main, put(variants, lesser_tasks)])
if dropped := [task for task in unlabelled_tasks if task.drop_singletons]:
    ways = pd.concat([ways, shifts.in_every_draw(put(eager, dropped), main_seeds)])

# %%
from corefadapt.lab import AdaptedDetector

own_corpus = shifts_of(run, home.sources, [run.corpus], **testing)
at_home, controls = {task.seed: task for task in drawn(own_corpus, lesser_seeds)}, []
for task in lesser_tasks:
    draw, tested = at_home[task.seed], {document.name for document in task.test}
    further = [document for document in draw.labelled if document.name not in tested]
    controls.append(replace(task, labelled=further, conditions=draw.conditions))
ways = pd.concat([ways, evaluate({"more-source": resolver}, controls, resolver="network")])
offered = [replace(t, types=(*GUIDELINES.get(t.target, [stated_types])[0],)) for t in lesser_tasks]
parts["ways"] = run.with_yours(ways, offered, AdaptedDetector())

# %% tags=["hide-input"]
sides = {m: (m, "source-only") for m in ("finder-only", "linker-only", "self-training")}
sides |= {m: (m, "source-only") for m in ("threshold-only", "more-source")}
sides["pseudo-singletons"] = "continued", "no-pseudo-singletons"
lesser = results.select(parts["ways"], {"seed": [*lesser_seeds]})
gaps = {name: compare(lesser, *own) for name, own in sides.items() if {*own} <= {*ways.method}}
comparisons.show_contrasts(gaps, "What each adds to the network, mean over its targets", metric)
comparisons.show_beside(lesser, run.yours, "continued", "the continued network", metric, draws=True)
table(results.domain_scores(lesser, metric).iloc[:-1].T, f"{label} F1 (%)", percent=True)
say(headline.setting(results.select(ways, {"seed": [*lesser_seeds]})))

# %% [markdown]
# Set these beside three findings with other models. {cite:t}`xia2021` found that continued training
# helps, and most when target documents are few. {cite:t}`gandhi2023` found that adapting the finder
# matters more than adapting the linker. {cite:t}`toshniwal2021` augmented their data to make up for
# differing annotation, as pseudo-singletons do here.
#
# ## Mentions, or chains?
#
# {cite:t}`gandhi2023` timed their annotators, and found marking mentions nearly twice as fast as
# marking chains. We take that as the cost, so the same afternoon buys the chains of some text or
# the mentions of twice as much. Chains show whether a corpus marks singletons, and spans alone do
# not. So {py:obj}`~corefadapt.lab.Continued` tells that convention to the model that gets only
# mentions, and both arms have it.

# %%
chained = drawn(shifts, main_seeds[:effort_draws])
spanned = drawn(shifts, main_seeds[:effort_draws], budgets=1 / mention_cost)
arms = {"chains": (resolver, chained), "mentions": (replace(resolver, mentions_only=True), spanned)}
parts["effort"] = pd.concat(
    evaluate({arm: method}, tasks, resolver="network") for arm, (method, tasks) in arms.items()
)

# %% tags=["hide-input"]
words_of = {(t.target, t.seed): count_words(t.labelled) for t in spanned}
if small := {t.target for t in chained if count_words(t.labelled) == words_of[t.target, t.seed]}:
    say(f"**Both arms got the same text on {escape(', '.join(sorted(small)))}.**")
gaps = {t: compare(rows, "mentions", "chains") for t, rows in parts["effort"].groupby("domain")}
comparisons.show_contrasts(gaps, "Mentions alone, less chains", metric)
say(headline.setting(parts["effort"]))

# %% [markdown]
# The comparison flatters mentions on a target without singletons. There a phrase is marked only if
# it is in a chain, which an annotator cannot know without following the chains.
#
# ## Which text?
#
# Each rule spends the same number of words, with {py:obj}`~corefadapt.lab.first_words`. `random` is
# the draw used so far. `uncertain` reads several times the budget, and takes the documents whose
# links the source model is least sure of. `openings` spreads the budget over documents' openings.

# %%
from collections import defaultdict

from scipy.stats import entropy

from corefadapt.lab import first_words


def doubt(model, document):
    """The mean entropy of a mention's antecedent, or of its having none, in nats."""
    chances = defaultdict(list)
    for link in model.links(document, "detect", any_language=True):
        chances[tuple(link["anaphor"])].append(link["probability"])
    entropies = [entropy([*own, max(0, 1 - sum(own))]) for own in chances.values()]
    return sum(entropies) / max(len(entropies), 1)


def choices(task, resolver, words_read):
    source, candidates = resolver.fit(task.sources), first_words(task, words_read).labelled
    by_doubt = sorted(candidates, key=lambda document: -doubt(source, document))
    for rule, chosen in (
        ("uncertain", first_words(replace(task, labelled=by_doubt), labelled_words)),
        ("openings", first_words(task, labelled_words, each=opening_words)),
    ):
        yield {"method": rule, **chosen.conditions}, resolver.fit(task.sources, chosen.labelled)


rules = partial(choices, resolver=resolver, words_read=given["looked_at"] * labelled_words)
pools = shifts.spending([pool_budgets * labelled_words], lesser_seeds)
by_chance = evaluate({"random": resolver}, shifts.spending([labelled_words], lesser_seeds))
picked = pd.concat([by_chance, evaluate({"rules": rules}, pools)]).assign(resolver="network")
parts["choice"] = picked

# %% tags=["hide-input"]
by_rule = {
    f"{rule}: {target}": compare(rows, rule, "random")
    for rule in ("uncertain", "openings")
    for target, rows in picked.groupby("domain")
}
comparisons.show_contrasts(by_rule, "Chosen less random text", metric)
say(headline.setting(picked))

# %% [markdown]
# A dialogue is shorter than an opening, so on MuDoCo `openings` is the random draw.
# {cite:t}`yuan2022` choose single spans and not whole documents, and weigh what a label teaches
# against the cost of reading. Our rules are much coarser than theirs. The comparisons are many and
# the draws few, so trust the corrected p-values over one interval that just clears zero.
#
# ## Beside published systems
#
# In the full profile our test sets of OntoGUM and CRAFT are their own test splits, so the curves
# above can be set beside these figures. For GUM we score as the CorefUD shared tasks do, by head
# and without singletons.

# %%
from corefadapt.lab import papers

if run.corpus.name == "gum":
    as_corefud = replace(home.from_words(), match="head", drop_singletons=True)
    parts["published"] = evaluate({"network": resolver}, [as_corefud]).assign(domain="all")
    ours = results.mean_scores(parts["published"], "conll").rename("CoNLL")
    table(ours, "Ours on GUM's test split: CoNLL F1 (%)", percent=True)
table(papers.paper_table("published_scores"), "Theirs, as they report them (%)", percent=True)
run.save("what_adapts", pd.concat(own.assign(experiment=name) for name, own in parts.items()))

# %% [markdown]
# No row of theirs has our setting. We use GUM 11.1 without its Reddit genre, and only the openly
# licensed articles of CRAFT. Our encoder is frozen, and the network never proposes a discontinuous
# mention. Read the two tables for scale, and not as a ranking.
#
# ## What this cannot show
#
# - The way of adapting was designed on these same corpora. The 30 test excerpts of LitBank are
#   outside the 40 that its settings were chosen or checked on, but early trials used books that
#   were not recorded, and those may overlap. Parts of the other test sets served to report scores
#   before, and for no choice.
# - We knew that stating helps on LitBank before we ran this. One corpus cannot say how often
#   guidelines differ in a way that can be stated.
# - An interval over a few draws is too narrow, and the star has none over training. Each source
#   model was trained once.
# - OntoGUM's draws all come from its small dev split, so the larger ones overlap and their band is
#   too narrow. Its star also learns from the train split.
# - Equal words are not equal work: the table of sizes gives the mentions to mark. A draw of CRAFT
#   is mostly the opening of one article.
# - The cost of mentions is another study's, measured on other annotators and texts. Correcting a
#   model's output may cost less than either kind of annotation.

# %% tags=["answer", "hide-input"]
shown = [gains[f"stated+continued: {t}"].first - gains[f"stated: {t}"].first for t in curves]
ends = " to ".join(dict.fromkeys(map(comparisons.points, (min(shown), max(shown)))))
say(
    f"**In short.** {on_stating} After stating what we can, "
    f"{headline.labelled(main)} change the network's score by {ends} points. {notice}"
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


if strict := [replace(task, drop_singletons=False) for task in dropped]:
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
counts = lesser.groupby(["domain", "method"])[["key_mentions", "response_mentions"]].sum()
proposed = (counts["response_mentions"] / counts["key_mentions"]).unstack()
table(proposed.filter(["source-only", "self-training", "continued"]), "For each marked one", 2)
say(
    "A guideline is a fact about the annotators, and is nowhere in the text. Self-training sees "
    "only the text and the source's own habits, so nothing pulls its count towards the target's."
)
