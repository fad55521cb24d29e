"""Set up if need be, then run pytest with these arguments, or all tests in two processes."""

import sys

from scripts import environment

if __name__ == "__main__":
    environment.install("test", "lint", "bertopic", "cjk", "gensim", "spacy", "turftopic")
    # The tests start many processes, each of which would otherwise compile the source anew.
    environment.run("compileall", "-q", "twcore", "adapters", folder=environment.ROOT)
    if environment.system_chromium() is None:
        environment.run("playwright", "install", "chromium")
    arguments = sys.argv[1:] or ["-n", "2", "--dist", "loadgroup", "--no-loadscope-reorder"]
    sys.exit(environment.run("pytest", *arguments, folder=environment.ROOT))
