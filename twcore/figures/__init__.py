"""Every chart, as a function from ``TopicData`` to an Altair chart that uses the user's names."""

from twcore.figures.documents import document_map
from twcore.figures.groups import group_cloud, group_heat_map, group_map, group_topics
from twcore.figures.reading import document_timeline, document_topics
from twcore.figures.terms import term_bars, topic_cloud
from twcore.figures.topics import topic_map
from twcore.figures.words import word_map, word_topics

__all__ = [
    "document_map",
    "document_timeline",
    "document_topics",
    "group_cloud",
    "group_heat_map",
    "group_map",
    "group_topics",
    "term_bars",
    "topic_cloud",
    "topic_map",
    "word_map",
    "word_topics",
]
