"""Turftopic's models and its ``TopicData``, which topicwizard saves too. Neither is imported."""

from __future__ import annotations

from typing import Any

from twcore.schema import TopicData
from twcore.storage.file_sets import FileSet
from twcore.storage.records import attributes, is_a
from twcore_adapters import trusted
from twcore_adapters.turftopic import models, topic_data


class TurftopicAdapter:
    """Turftopic: its models and its TopicData, which topicwizard saves too."""

    def open(self, files: FileSet, trust: bool) -> Any:
        if files.main is not None or not {"model.joblib", "package_versions.json"} <= set(files):
            return None
        if trust:
            return trusted.load("turftopic", files, lambda library, path: library.load_model(path))
        return files.pickled("model.joblib")

    def recognises(self, model: Any) -> bool:
        return is_a(model, "turftopic") or _is_topic_data(model)

    def read(self, model: Any) -> TopicData:
        if _is_topic_data(model):
            return topic_data.read(model if isinstance(model, dict) else attributes(model))
        return models.read(model)


def _is_topic_data(model: Any) -> bool:
    fields = model if isinstance(model, dict) else attributes(model)
    return "topic_term_matrix" in fields and "vocab" in fields
