"""One colour for each topic, everywhere. All are mid-tones, legible on light and on dark."""

from __future__ import annotations

import numpy as np

from twcore.analysis.hiding import is_shown
from twcore.schema import Array, TopicData, derived

CATEGORIES = np.array(
    [
        *("#3f7fc4", "#e8802a", "#3a9d54", "#d9474b", "#9467cf", "#a8704f", "#de66b0"),
        *("#17a5b8", "#a3a021", "#5c62d6", "#c2527a", "#1f9482", "#cf9a12", "#b44fc7"),
        *("#6fa8e0", "#78b141", "#ee8474", "#57808f", "#b693e0", "#bf5b17"),
    ],
    dtype=object,
)
STEPS = np.array(
    ["#6a3d9a", "#4a5fb5", "#2f87b8", "#1fa39a", "#4db35e", "#a3b52c", "#e5a11c", "#e2622b"],
    dtype=object,
)
SEQUENTIAL = ["#f4f6fb", "#7da7dc", "#14357a"]
DIVERGING = ["#b2452c", "#f4f4f6", "#1f4e96"]
GREY = "#9a9da8"


def _shade(colour: str, towards: int, amount: float) -> str:
    channels = bytes.fromhex(colour[1:])
    return "#" + bytes(round(c + (towards - c) * amount) for c in channels).hex()


# Past twenty topics hue cannot identify, but a darker or lighter tone tells two apart in a text.
TONES = np.array(
    [
        *CATEGORIES,
        *(_shade(c, *mix) for mix in [(0, 0.35), (255, 0.35)] for c in np.roll(CATEGORIES, 7)),
    ],
    dtype=object,
)


@derived
def topic_colours(data: TopicData) -> Array:
    """(K + 1,) by row. The extra one, at NO_TOPIC, is grey, as are junk and the outliers."""
    model = data.original  # so that merging recolours no other topic
    is_real = model.topic_ids != model.outlier_id
    own = np.where(is_real, TONES[(is_real.cumsum() - 1) % len(TONES)], GREY)
    rows = slice(None) if data.merging is None else list(map(model.row_of, data.topic_ids))
    return np.r_[np.where(is_shown(data), own[rows], GREY), [GREY]]
