"""Small models of every shape that the schema allows, for tests that must hold on all of them."""

import numpy as np
import pandas as pd
from scipy import sparse

import twcore

# From Baeldung's LDA tutorial: full of exact zeros and ties.
VOCAB = ["soccer", "ball", "piano", "laser", "computer", "dollar", "recession"]
PHI = np.array(
    [
        [0, 0.1, 0, 0.55, 0.35, 0, 0],
        [0.4, 0.4, 0, 0, 0, 0.2, 0],
        [0, 0, 0.9, 0, 0, 0.1, 0],
        [0, 0, 0, 0, 0.1, 0.5, 0.4],
    ]
)
THETA = np.array(
    [
        [0.75, 0.25, 0, 0],
        [0, 1, 0, 0],
        [0, 0, 0.4, 0.6],
        [0, 0, 0, 1],
        [0.25, 0.25, 0.25, 0.25],
    ]
)
CORPUS = pd.DataFrame(
    {
        "id": ["007", "b", "c", "d", "e"],
        "text": [
            "Laser, laser computer ball.",
            "Soccer ball",
            "piano piano dollar recession dollar",
            "recession dollar recession dollar computer dollar recession dollar dollar",
            "Nothing that the model knows.",
        ],
        "kind": ["NA", "NA", "None", "None", "None"],
        "year": ["1990", "1990", "1992", "1993", "1993"],
    }
)
MARKUP = '<img src="x" onerror="window.ran=1"> ![a](http://127.0.0.1:9/a.png) **b** </script> =1+1'


def toy(**changes):
    parts = {"topic_term": PHI, "vocab": VOCAB, "document_topic": THETA, "corpus": CORPUS}
    return twcore.from_matrices(**parts | changes)


def with_markup():
    corpus = CORPUS.assign(
        id=[MARKUP, "b&c", "%41", "d\f", ""],
        text=CORPUS["text"] + f" {MARKUP} مرحبا 你好 🙂",
        **dict.fromkeys(["topic", "x", "image", "a.b", "a[0]", MARKUP], (MARKUP, *"bbcc")),
    )
    return toy(
        corpus=corpus, vocab=[*VOCAB[:1], MARKUP, *VOCAB[2:]], labels=[MARKUP] * 4, title=MARKUP
    )


ODD_MODELS = {
    "toy": toy,
    "one topic": lambda: toy(topic_term=PHI.mean(axis=0)[None], document_topic=np.ones((5, 1))),
    "two topics": lambda: toy(topic_term=PHI[[1, 3]] + 0.01, document_topic=THETA[:, [1, 3]]),
    "identical topics": lambda: toy(topic_term=np.tile(PHI.mean(axis=0), (4, 1))),
    "a topic with no words": lambda: toy(topic_term=PHI * [[1], [1], [0], [1]]),
    "an unused topic": lambda: toy(document_topic=THETA * [1, 1, 0, 1]),
    "no weight at all": lambda: toy(document_topic=THETA * 0),
    "sparse": lambda: toy(topic_term=sparse.csr_array(PHI), document_topic=sparse.csr_array(THETA)),
    "signed": lambda: toy(topic_term=PHI - 0.1, document_topic=THETA - 0.3),
    "clusters": lambda: toy(
        topic_ids=[-1, 5, 46, 52], outlier_id=-1, assignments=[-1, 5, 46, 52, None]
    ),
    "assignments alone": lambda: toy(document_topic=None, assignments=[0, 1, 2, 3, 3], corpus=None),
    "no texts": lambda: toy(corpus=CORPUS[["id", "kind", "year"]]),
    "no metadata": lambda: toy(corpus=CORPUS["text"].tolist()),
    "one group": lambda: toy(corpus=CORPUS.assign(kind="all", year="1990")),
    "no corpus": lambda: toy(corpus=None),
    "no documents": lambda: toy(corpus=None, document_topic=None),
    "tidied": lambda: twcore.annotate(
        toy(), merge=[0, 3], junk=2, hide_words="laser", stars="007", notes={0: MARKUP}
    ),
    "markup": with_markup,
}
