"""Topicloom's answers, in the form in which the libraries give theirs."""

from twcore import tables


def raw(data):
    return tables.document_topics(data, raw=True).drop(columns="id").to_numpy()


def top_terms(data, top=10):
    table = tables.terms(data, top=top)
    return table[table["weight"] > 0].groupby("topic", sort=False)["term"].agg(list).to_dict()


def assigned(data):
    return tables.documents(data)["topic"].tolist()


def names(data):
    return tables.topics(data)["name"].tolist()
