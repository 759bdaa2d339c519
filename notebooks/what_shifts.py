# %% [markdown]
# # Is it the text, the guidelines or the language?
#
# A resolver does worse on a new corpus. Is that because the text is of another kind, because other
# people marked it by other rules, or because it is in another language? We change one at a time
# where the corpora allow it, and ask what each costs and what a few labels win back.
#
# You will learn:
#
# - how to measure what a shift costs, when some test sets are simply harder;
# - why a gain from labels needs a control in which nothing has changed;
# - how far a network that learnt from English carries to other languages.

# %% tags=["parameters"]
corpus = ""  # A name, file or folder. Empty means gum, or sample if gum cannot be had.
profile = "quick"  # quick: six domains, one seed. full: all, five seeds. published: full, reused.
domains = []  # The domains to use. Empty means the profile's.
seeds = []  # Each draws the labelled text. Empty means as many as draws says.
results_dir = "_build/results"  # Where result tables are written.
metric = "conll"  # The metric of the figures and comparisons.
# The corpora to try beside the default one.
other_corpora = {"quick": ["ontogum"], "full": ["ontogum", "tne", "narc", "democrat", "openboek"]}
source_words = {"quick": 4000, "full": 40000}  # How many words each small network learns from.
passes = {"quick": 8, "full": 24}  # How many times it reads them.
labelled_words = {"quick": 1000, "full": 5000}  # How many words are then labelled.
draws = {"quick": 1, "full": 5}  # How many times those words are drawn.
train_documents = {"quick": 16, "full": 0}  # How many of the train split are used. 0 means all.
test_share = 0.3  # The share that is tested, of a corpus with no test split.
most_tested = 500  # The most documents that are tested for one shift.
test_words = {"quick": 3000, "full": 0}  # About how many of their words are tested. 0 means all.
network = ""  # The English one, beside multilingual. With none, a build shows the published page.
methods = []  # Your own to compare: each module:Class, a model file or a folder of predictions.

# %% tags=["hide-input", "setup"]
import pandas as pd

from corefadapt.lab import comparisons, headline, metrics, named, results, say, start, table

run = start(corpus, profile, domains, seeds, results_dir, stage="what_shifts")
run.use(metric=metric, network=network, methods=methods)
given = run.use(other_corpora=other_corpora, source_words=source_words, passes=passes, draws=draws)
given |= run.use(labelled_words=labelled_words, train_documents=train_documents)
testing = run.use(test_share=test_share, most_tested=most_tested, test_words=test_words)
label = metrics.METRIC_LABELS[metric]
say(run.notice)

# %% [markdown]
# ## Three kinds of shift
#
# | Shift | From and to | What stays the same |
# |---|---|---|
# | Text | GUM's written and spoken genres | The guidelines and the annotators' training |
# | Text | TNE's news, and its books, reviews and forum posts | The same, in a second corpus |
# | Guidelines | GUM and OntoGUM | The very texts |
# | Language | GUM, to Norwegian, French and Dutch | Nothing. Both sides read with XLM-R |
#
# A fall from one test set to another is no measure of a shift, since the second may just be harder.
# So for each side we train [a network](network.ipynb) on as many words, and test both on the
# target's test set. The **cost** is how far the source's network lies below the target's own.

# %%
from corefadapt.lab import own_split, shifts_of

SPOKEN = {"conversation", "court", "dialogue", "interview", "podcast", "speech", "vlog"}
corpora = {other.name: other for other in run.targets([], given["other_corpora"])}
languages = [corpora[name] for name in ("narc", "democrat", "openboek") if name in corpora]


def side(whole, keep=None):
    """What a network learns from, and the task of testing it, in these domains of a corpus."""
    own = shifts_of(run, (), [whole.select(*keep) if keep else whole], **testing)
    return own.as_sources(given["source_words"])[whole.name], own.complete[0]


def both_ways(kind, one, other, sides):
    first, second = sides
    return {
        (kind, f"{one} to {other}"): (first, second),
        (kind, f"{other} to {one}"): (second, first),
    }


def halves(whole, first):
    return side(whole, first), side(whole, set(whole.domains) - set(first))


name, every, pairs = named(run.corpus.name), set(run.corpus.domains), {}
if every & SPOKEN and every - SPOKEN:
    pairs |= both_ways("Text", f"written {name}", "spoken", halves(run.corpus, every - SPOKEN))
elif len(every) > 1:
    pairs |= both_ways("Text", "one half", "the other", halves(run.corpus, sorted(every)[::2]))
if "tne" in corpora:
    pairs |= both_ways("Text", "TNE's news", "the rest", halves(corpora["tne"], ["news"]))
home = side(run.corpus)
other = corpora.get("ontogum") or run.made_up()
pairs |= both_ways("Guidelines", name, named(other.name), (home, side(other)))
pairs |= {("Language", f"{name} to {named(own.name)}"): (home, side(own)) for own in languages}

# %% [markdown]
# Then {py:obj}`~corefadapt.lab.Continued` adapts the source's network to a draw of the target's
# text. Within English, a control gives the same labels to the target's own network: what it gains
# is just more data. So that all shifts are on one scale, no score counts singletons.

# %%
from dataclasses import replace

from corefadapt.lab import AdaptedDetector, evaluate, first_words, shuffled

english, drawn = run.network(network), run.first_seeds(given["draws"])
small = replace(english, stored="", passes=given["passes"])
XLM_R, words = "FacebookAI/xlm-roberta-base", given["labelled_words"]


def tasks_of(shift, words, seeds, from_target=False):
    (source, _), (own, whole) = pairs[shift]
    seen = {document.name for document in (*source, *own)}
    pool = [d for d in whole.labelled if d.name not in seen] or whole.labelled
    about = {"corpus": run.corpus.name, "kind": shift[0], "shift": ": ".join(shift)}
    task = replace(whole, sources=own if from_target else source, conditions=about)
    cut = (first_words(replace(task, labelled=shuffled(pool, s), seed=s), words) for s in seeds)
    return [replace(task, drop_singletons=True) for task in cut]


parts, offered = [], []
for shift in pairs:
    is_foreign = shift[0] == "Language"
    method = replace(small, encoder=XLM_R) if is_foreign else small
    for called, from_target in ("source-only", False), ("own", True):
        (task,) = tasks_of(shift, 0, drawn[:1], from_target)
        found = evaluate({called: method}, [task, replace(task, detector=None)])
        parts += [found.assign(seed=seed) for seed in drawn]
    parts.append(evaluate({"continued": method}, tasks_of(shift, words, drawn)))
    if not is_foreign:
        parts.append(evaluate({"control": method}, tasks_of(shift, words, drawn, True)))
        offered += tasks_of(shift, words, drawn[:1])
# A ready model may have learnt from any train split.
offered = [task for task in offered if all(d.split != "train" for d in task.test)]
rows = run.with_yours(pd.concat(parts).assign(resolver="network"), offered, AdaptedDetector())

# %% tags=["hide-input"]
from corefadapt.lab import panels


def by_shift(first, second, mentions="detect", rows=rows):
    return comparisons.by_target(rows[rows["mentions"] == mentions], first, second, metric, "shift")


costs, won = by_shift("own", "source-only"), by_shift("continued", "source-only")
panels.show_panels({"The shift costs": costs, f"{words:,} words win back": won}, metric)
comparisons.tabulate(costs, "The cost: the target's own network against the source's", metric)
comparisons.tabulate(won, "The source's network, after labels and before", metric)
say(headline.setting(results.select(rows, {"mentions": "detect"})))

# %% [markdown]
# The target's own network is no ceiling: without singletons it has few mentions to learn from, so
# labels can win back more than the cost. Two checks follow. Are the gains only those of more data?
# What cost remains on gold mentions? A control below zero is what adapting itself forgets.

# %% tags=["hide-input"]
control = by_shift("control", "own")
comparisons.tabulate(control, "The control: the target's network, after labels and before", metric)
on_gold = by_shift("own", "source-only", "gold")
comparisons.tabulate(on_gold, "The cost on gold mentions", metric)
for method in run.yours:
    gaps = by_shift(method, "continued")
    comparisons.show_contrasts(gaps, f"{method} against the continued network", metric)

# %% [markdown]
# ## Other languages
#
# The ready model `multilingual` learnt from all of GUM's train split, and from no other language.
# We test it on NARC, Democrat and OpenBoek. One rival is the same network over the English encoder.
# The other has XLM-R but no English: it is trained afresh on the same labels.

# %%
abroad = None
if languages:
    sources = own_split(run.corpus, given["train_documents"]).sources
    shifts = shifts_of(run, sources, languages, **testing)
    in_english = [run.corpus, *(own for own in corpora.values() if own not in languages)]
    at_home = shifts_of(run, sources, in_english, **testing).spending([0], drawn[:1])
    ready = {"multilingual": run.network("multilingual"), "english-encoder": english}
    before = evaluate(ready, at_home + shifts.spending([0], drawn[:1]))
    taught = shifts.spending([words], drawn)
    afresh = {"afresh": replace(english, stored="", encoder=XLM_R)}
    alone = evaluate(afresh, [replace(task, sources=()) for task in taught])
    abroad = pd.concat([shifts.in_every_draw(before, drawn), evaluate(ready, taught), alone])
    abroad = abroad.assign(resolver="network", experiment="languages")
run.save("what_shifts", pd.concat([rows.assign(experiment="shifts"), abroad]))

# %% tags=["hide-input"]
if languages:
    scores = results.domain_scores(abroad, metric, ["target_words", "method"]).iloc[:-1].T
    scores = scores.rename(columns=named).rename_axis(["Labelled words", None])
    table(scores, f"{label} F1 (%)", percent=True)
    gaps = {}
    for rival, size in ("english-encoder", 0), ("english-encoder", words), ("afresh", words):
        own = results.select(abroad, {"target_words": size})
        for name, gap in comparisons.by_target(own, "multilingual", rival, metric).items():
            gaps[f"{rival}, {size:,} words: {name}"] = gap
    comparisons.show_contrasts(gaps, "The multilingual network, above each rival", metric)
    say(headline.setting(abroad))
else:
    say("The other languages need the full profile on GUM, and are left out of this run.")

# %% [markdown]
# These corpora differ from GUM in their guidelines and texts too, so what can be told apart? The
# two encoders learnt the same guidelines from the same texts, and the English columns show how
# they compare when only the corpus changes. So the further gap abroad is due to language. What
# `multilingual` still lacks is language, guidelines and text together, and no corpus here separates
# them. The same holds for the cost of a "language" above. To judge that, see what [a change of
# corpus costs](many_sources.ipynb#every-source-on-every-target) within English.
#
# ## What this cannot show
#
# - **No text here is technical.** A move to biomedical articles may cost far more, and there text
#   and guidelines change together, as {cite:t}`porada2024` warn that they do between most corpora.
#   TNE's annotators may also have met its two sides in separate batches.
# - There is one pair of guidelines, and OntoGUM's were applied by a converter. {doc}`many_sources`
#   has pairs that differ more, on other texts.
# - Each small network was trained once, and the intervals leave that chance out. A cost of a point
#   or two could come from it. Democrat has only 28,000 words to train on, so its cost is too low.
# - OpenBoek has three test documents, so we extend its intervals to zero, and so few others that
#   its draws repeat. TNE's own split follows its domains, so we cut each side anew, and those draws
#   overlap too. Training afresh keeps the settings that suit a large corpus.

# %% tags=["answer", "hide-input"]
sentences = []
for kind, own in rows.groupby("kind", sort=False):
    cost, gain = (by_shift(method, "source-only", rows=own) for method in ("own", "continued"))
    sentences.append(
        f"A shift of {kind.lower()}{', with all that comes with it,' * (kind == 'Language')} costs "
        f"{comparisons.spread(cost)} points, and labels win back {comparisons.spread(gain)}."
    )
say(f"**In short.** We label {words:,} words. {' '.join(sentences)}")

# %% [markdown]
# ## Exercises
#
# ### Exercise 1: do labels change which phrases are marked?
#
# For each shift, count the mentions that each network proposes, for each one that the key has.

# %% tags=["solution"]
found = results.select(rows, {"mentions": "detect"}).groupby(["shift", "method"], sort=False)
proposed = found["response_mentions"].sum() / found["key_mentions"].sum()
table(proposed.unstack(sort=False), "Mentions proposed, for each marked one", 2)
say("A ratio far from 1 shows that the model and the key disagree on what counts as a mention.")
