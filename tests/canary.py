from pathlib import Path


class Canary:
    """Creates an empty file if it is ever really unpickled."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)
