"""The one form that every topic model takes: ``TopicData`` and its parts."""

from twcore.schema.data import Merging, TopicData
from twcore.schema.edits import Annotations, Edit, topic_key, topics_of_key
from twcore.schema.memo import derived, invariant, storable
from twcore.schema.parts import (
    UNASSIGNED,
    Array,
    Batch,
    ClassWeighting,
    Corpus,
    Filter,
    Hierarchy,
    Inference,
    Kind,
    LiveModel,
    Matrix,
    Subtopics,
    TimeSlices,
    Tokenizer,
    dense,
)

__all__ = [
    "UNASSIGNED",
    "Annotations",
    "Array",
    "Batch",
    "ClassWeighting",
    "Corpus",
    "Edit",
    "Filter",
    "Hierarchy",
    "Inference",
    "Kind",
    "LiveModel",
    "Matrix",
    "Merging",
    "Subtopics",
    "TimeSlices",
    "Tokenizer",
    "TopicData",
    "dense",
    "derived",
    "invariant",
    "storable",
    "topic_key",
    "topics_of_key",
]
