"""Every number that Topicloom shows. ``docs/definitions.md`` gives the formulas."""
