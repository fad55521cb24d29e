"""Set up if need be, then run pytest with these arguments."""

import sys

from scripts import environment

if __name__ == "__main__":
    environment.install("test", "lint", "bertopic", "cjk", "spacy", "tomotopy", "turftopic")
    if environment.system_chromium() is None:
        environment.run("playwright", "install", "chromium")
    # Browser tests mostly wait, so two files at a time take little longer than one.
    arguments = sys.argv[1:] or ["--numprocesses=2", "--dist=loadfile"]
    sys.exit(environment.run("pytest", *arguments, folder=environment.ROOT))
