"""Set up if need be, then run pytest with these arguments."""

import sys

from scripts import environment

if __name__ == "__main__":
    environment.install("test", "lint", "bertopic", "cjk", "spacy", "tomotopy", "turftopic")
    if environment.system_chromium() is None:
        environment.run("playwright", "install", "chromium")
    sys.exit(environment.run("pytest", *sys.argv[1:], folder=environment.ROOT))
