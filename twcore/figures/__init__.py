"""Every chart, as a function from ``TopicData`` to an Altair chart that uses the user's names."""

from twcore.figures.comparing import model_quality, topic_matches, topic_stability
from twcore.figures.compass import concept_compass
from twcore.figures.diagnostics import outlier_topics, topic_quality
from twcore.figures.documents import document_map
from twcore.figures.evolution import word_ranks
from twcore.figures.flows import topic_flows
from twcore.figures.forest import group_differences, group_means, telling_topics, topic_trends
from twcore.figures.grids import cloud_grid, group_cloud_grid, group_topic_grid, term_grid
from twcore.figures.groups import group_cloud, group_heat_map, group_map, group_topics
from twcore.figures.hierarchy import dendrogram, icicle
from twcore.figures.matrix import term_matrix
from twcore.figures.pairs import topic_correlations, topic_pair
from twcore.figures.reading import document_timeline, document_topics
from twcore.figures.terms import salient_terms, term_bars, topic_cloud
from twcore.figures.timeline import topic_timeline
from twcore.figures.timeline_panels import timeline_grid
from twcore.figures.topics import topic_map
from twcore.figures.words import word_map, word_topics

__all__ = [
    "cloud_grid",
    "concept_compass",
    "dendrogram",
    "document_map",
    "document_timeline",
    "document_topics",
    "group_cloud",
    "group_cloud_grid",
    "group_differences",
    "group_heat_map",
    "group_map",
    "group_means",
    "group_topic_grid",
    "group_topics",
    "icicle",
    "model_quality",
    "outlier_topics",
    "salient_terms",
    "telling_topics",
    "term_bars",
    "term_grid",
    "term_matrix",
    "timeline_grid",
    "topic_cloud",
    "topic_correlations",
    "topic_flows",
    "topic_map",
    "topic_matches",
    "topic_pair",
    "topic_quality",
    "topic_stability",
    "topic_timeline",
    "topic_trends",
    "word_map",
    "word_ranks",
    "word_topics",
]
