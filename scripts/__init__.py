"""Commands for working on Topicloom. Run them from the top folder: python -m scripts.NAME."""
