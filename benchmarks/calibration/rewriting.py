"""A real corpus with changes planted in its text, run through wordtide from the files on."""

import json
import string
from pathlib import Path

import numpy as np
from scipy.special import expit

from wordtide.config.load import load_config
from wordtide.corpus.corpus import Corpus
from wordtide.pipeline.perform import perform
from wordtide.pipeline.plan import Plan
from wordtide.pipeline.planning import make_plan


def words_seen(corpus, random, how_many, least=200, most=2000):
    """Random words of letters whose counts lie between these."""
    counts = corpus.counts
    seen = [counts.tokens[at] for at in np.flatnonzero((counts.totals >= least) & (counts.totals <= most))]
    return random.choice([word for word in seen if word.isalpha()], how_many, replace=False).tolist()


def replacements(corpus, random, how_many, by_date=False):
    """{old: (new, its share by period)}: S-curves of random steepness, towards made-up words.

    A midpoint lies among the middle 40% of the word's own uses or, `by_date`, in the middle 40% of the span. There
    it may leave one of the two forms with hardly a use.
    """
    counts, planted = corpus.counts, {}
    years = counts.documents.periods.time
    for word in words_seen(corpus, random, how_many):
        uses = counts.by_document(np.array([counts.number[word]])).toarray()[:, 0]
        dates = years[[0, -1]] if by_date else np.repeat(years[counts.documents.period], uses)
        middle, width = (
            np.quantile(dates, random.uniform(0.3, 0.7)),
            np.ptp(years) * random.uniform(0.03, 0.1),
        )
        new = "".join(random.choice(list(string.ascii_lowercase), 8))
        planted[word] = new, expit((years - middle) / width)
    return planted


def merges(corpus, random, how_many):
    """{donor: (host, its share by time)}: from the middle of the span, each donor is written as its host."""
    years, words = corpus.counts.documents.periods.time, words_seen(corpus, random, 2 * how_many)
    return {
        donor: (host, years > years[[0, -1]].mean())
        for donor, host in zip(words[::2], words[1::2], strict=True)
    }


def rewritten(results, folder, planted, random, shuffled=False, target="discoveries"):
    """Runs the study in `results` again in `folder`, with words respelt as `planted`. Returns its output folder."""
    corpus, settings = Corpus(Path(results)), Plan.load(Path(results)).config
    documents, forms = corpus.documents, np.array(corpus.streams.lexicon.folded, object)
    order = random.permutation(len(documents.id)) if shuffled else np.arange(len(documents.id))
    cluster = documents.metadata[settings.corpus.cluster]
    shares = np.array([0 * documents.periods.time, *(share for _, share in planted.values())], float)
    names = np.array(["", *(new for new, _ in planted.values())], object)
    number = {word: at for at, word in enumerate(planted, 1)}
    plant_of_type = np.array([number.get(form, 0) for form in forms])
    (folder / "texts").mkdir(parents=True)
    for part in corpus.streams.parts():
        for own in np.flatnonzero(part.documents >= 0):
            document = part.documents[own]
            period = documents.period[order[document]]
            types = part.types[part.shard.stream[part.shard.starts[own] : part.shard.starts[own + 1]]]
            words, plant = forms[types], plant_of_type[types]
            changed = random.random(len(types)) < shares[plant, period]
            words[changed] = names[plant[changed]]
            name = f"{cluster[document].replace('_', '-')}_{document}_{documents.periods.label[period]}.txt"
            (folder / "texts" / name).write_text(" ".join(words), "utf-8")
    config = {"path": str(folder / "texts"), "fields": "{source}_{number}_{year}.txt", "cluster": "source"}
    (folder / "study.yaml").write_text(json.dumps({"corpus": config, "output": str(folder / "results")}))
    plan = make_plan(load_config(folder / "study.yaml"), str(folder / "study.yaml"))
    plan.save()
    for task in plan.pending([target]):
        perform(plan, task, 1)
    return plan.output
