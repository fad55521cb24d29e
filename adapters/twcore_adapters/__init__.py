"""The adapters that ship with Topicloom. They register like any other plugin."""
