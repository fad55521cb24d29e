"""Topicloom's entry point: ``streamlit run app.py``."""

from twcore.ui import shell

shell.run()
