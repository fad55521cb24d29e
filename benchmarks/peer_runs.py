"""Runs in the peers' environment: peer_runs.py JOB FOLDER [PORT]."""

import logging
import os
import pickle
import shutil
import sys
import time
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd

job, folder = sys.argv[1], Path(sys.argv[2])


def saved(name: str) -> Any:
    return pickle.loads((folder / name).read_bytes())


def topic_data(texts: list[str]) -> Any:
    from topicwizard.pipeline import TopicPipeline

    return TopicPipeline.from_pipeline(saved("nmf.pkl")).prepare_topic_data(texts)


def time_pyldavis(texts: list[str]) -> None:
    """Prints the seconds from the texts, and from the matrices."""
    import pyLDAvis.lda_model

    vectorizer, model = saved("lda.pkl")
    for _ in range(2):  # the first also starts its workers
        began = time.perf_counter()
        counts = vectorizer.transform(texts)
        counts = counts[counts.getnnz(axis=1) > 0]
        pyLDAvis.lda_model.prepare(model, counts, vectorizer)
        whole = time.perf_counter() - began
    parts = pyLDAvis.lda_model._extract_data(model, counts, vectorizer)
    began = time.perf_counter()
    pyLDAvis.prepare(**parts)
    print(whole, time.perf_counter() - began)


def wizard(table: pd.DataFrame) -> None:
    # It downloads a font unless it finds one in the home folder.
    os.environ["HOME"], fonts = str(folder), folder / ".topicwizard" / "fonts"
    fonts.mkdir(parents=True, exist_ok=True)
    shutil.copy(next(Path("/usr/share/fonts").rglob("*Sans-Bold.ttf")), fonts / "OpenSans-Bold.otf")
    import topicwizard

    if job == "precompute":
        data = topicwizard.precompute_positions(topic_data(table["text"].tolist()))
        joblib.dump(data, folder / "wizard.joblib")
        return
    if job == "positions":
        data = joblib.load(folder / "wizard.joblib")
        pair = data["document_representation"], np.column_stack(data["document_positions"])
        joblib.dump(pair, folder / "positions.joblib")
        return
    data = (
        joblib.load(folder / "wizard.joblib")
        if job == "stored"
        else topic_data(table["text"].tolist())
    )
    app = topicwizard.get_dash_app(data, group_labels=table["party"].to_numpy())
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    app.run(host="127.0.0.1", port=int(sys.argv[3]))


corpus = pd.read_parquet(folder / "corpus.parquet")
if job == "pyldavis":
    time_pyldavis(corpus["text"].tolist())
else:
    wizard(corpus)
