"""What have I changed, and how do I report it?"""

import numpy as np
import streamlit as st

from twcore import tables
from twcore.analysis import ledger
from twcore.annotations import starred_rows
from twcore.ui import annotating, annotation_list, panels, shell

view = shell.enter()
data = view.data
lines = annotation_list.lines(data)

left, right = st.columns([11, 9])
with left, st.card("Your annotations", height="content") as card:
    if lines:
        with card.header_extras:
            panels.table_button(view, "annotations", lambda: tables.annotations(data))
        panels.item_list(lines, "ledger", 15)
        st.caption("The newest are first. They lie over the model, which itself never changes.")
    else:
        st.info(
            "There are none yet. Choose a topic, and then name it, write a note, merge it, mark it "
            "as junk or hide a word in the sidebar. The ☆ beside any document stars it."
        )
    if undone := annotating.undone(data):
        label = f"Put back the {undone[-1][0]} that you undid"
        st.button(label, icon=":material/redo:", on_click=annotating.put_back, args=[data])

with right:
    with st.card("For your methods section", height="content"):
        st.code(ledger.methods_paragraph(data), None, wrap_lines=True)
    if starred := list(starred_rows(data)):
        with st.card("Starred documents", height="content"):
            panels.document_list(data, np.array(starred), "starred", None)
