"""The one form that every topic model takes: ``TopicData`` and its parts."""

from twcore.schema.data import TopicData
from twcore.schema.memo import derived
from twcore.schema.parts import (
    UNASSIGNED,
    Annotations,
    Array,
    Batch,
    Corpus,
    Edit,
    Filter,
    Hierarchy,
    Inference,
    Kind,
    LiveModel,
    Matrix,
    TimeSlices,
    Tokenizer,
    dense,
)

__all__ = [
    "UNASSIGNED",
    "Annotations",
    "Array",
    "Batch",
    "Corpus",
    "Edit",
    "Filter",
    "Hierarchy",
    "Inference",
    "Kind",
    "LiveModel",
    "Matrix",
    "TimeSlices",
    "Tokenizer",
    "TopicData",
    "dense",
    "derived",
]
