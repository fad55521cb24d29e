"""One colour for each topic, everywhere. All are mid-tones, legible on light and on dark."""

from __future__ import annotations

from collections.abc import Sequence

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
# Groups are few and often told by colour alone, so those that the colour-blind can tell come first.
GROUPS = CATEGORIES[list(dict.fromkeys([0, 1, 10, 14, 2, 16, *range(len(CATEGORIES))]))]
STEPS = np.array(
    ["#6a3d9a", "#4a5fb5", "#2f87b8", "#1fa39a", "#4db35e", "#a3b52c", "#e5a11c", "#e2622b"],
    dtype=object,
)
SEQUENTIAL = ["#f4f6fb", "#7da7dc", "#14357a"]
DIVERGING = ["#b2452c", "#f4f4f6", "#1f4e96"]
GREY = "#9a9da8"
DASHES = ("1,0", "6,3", "2,2", "9,3,2,3", "12,4")
# Linear RGB as seen with protanopia and with deuteranopia (Machado, Oliveira and Fernandes, 2009).
_COLOUR_BLINDNESS = np.array(
    [
        [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
        [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    ]
)
_GAMMA, _LUMINANCE, _TOO_ALIKE = 2.2, (0.21, 0.72, 0.07), 0.18


def _contrasts(colours: Sequence[str] | Array) -> Array:
    """The square of distances in lightness and in blue against yellow, which is what is left to
    see, for whichever colour blindness leaves each pair closer."""
    linear = (np.array([list(bytes.fromhex(colour[1:])) for colour in colours]) / 255) ** _GAMMA
    seen = (linear @ _COLOUR_BLINDNESS.transpose(0, 2, 1)).clip(0, 1)
    light, blue = (seen @ _LUMINANCE) ** (1 / _GAMMA), seen[..., 2] ** (1 / _GAMMA)
    places = np.stack([2 * light, blue - light], axis=-1)
    return np.linalg.norm(places[:, :, None] - places[:, None], axis=-1).min(axis=0)


def dashes(colours: Sequence[str]) -> list[str]:
    """For lines of these colours: solid, unless one could be taken for an earlier one."""
    chosen: list[str] = []
    for alike in _contrasts(colours) < _TOO_ALIKE:
        taken = [dash for dash, is_alike in zip(chosen, alike, strict=False) if is_alike]
        chosen.append(min(DASHES, key=taken.count))
    return chosen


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
