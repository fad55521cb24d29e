"""The floor: the least that a Streamlit app with one clickable chart can do."""

import pandas as pd
import streamlit as st

SPEC = {
    "mark": {"type": "circle", "size": 400},
    "params": [{"name": "pick", "select": {"type": "point", "fields": ["x"]}}],
    "encoding": {"x": {"field": "x", "type": "quantitative"}, "description": {"field": "label"}},
}
points = pd.DataFrame({"x": range(10), "label": [f"point {x}" for x in range(10)]})
event = st.vega_lite_chart(points, SPEC, key="floor-0", on_select="rerun")
st.text(str(event["selection"]))
