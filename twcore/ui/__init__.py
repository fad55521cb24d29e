"""The Streamlit app: its shell, state and the panels that pages are made of."""
