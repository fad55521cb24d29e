"""How do the topics differ between groups of documents?"""

import streamlit as st

from twcore.analysis import groups, selection, shares
from twcore.errors import MissingInputError
from twcore.ui import (
    group_differences,
    group_prediction,
    group_profile,
    session,
    shell,
)
from twcore.ui.place import regrouped
from twcore.ui.session import choice, choose

VIEWS = {"profile": "Profile", "differences": "Differences", "prediction": "Prediction"}

view = shell.enter()
data, by = view.data, view.place.by
shares.require_documents(data)
if by is None:
    raise MissingInputError(
        "The corpus has no metadata to group by. Open the model with a table that has, beside "
        "the texts, columns such as author or year."
    )
group = groups.focused_group(data, by, view.place.focus, view.where)

with st.container(horizontal=True, vertical_alignment="center"):
    kind = session.views("group-view", VIEWS)
    first, second = selection.crossed_parts(data, by) or (by, "")
    others = [name for name in selection.groupings(data, view.place.date_format) if name != first]
    st.selectbox(
        "Cross with",
        label_visibility="collapsed",
        format_func=lambda name: f"{first} × {name}" if name else f"{first} alone",
        width=260,
        **choice(
            f"cross-{first}",  # its labels name that column, so it is another widget for each
            list(dict.fromkeys(["", *others, second])),
            second,
            lambda name: choose(**regrouped(first + selection.CROSS + name if name else first)),
        ),
    )

if kind == "profile":
    group_profile.draw(view, by, group)
elif kind == "differences":
    group_differences.draw(view, by, group)
else:
    group_prediction.draw(view, by, group)
