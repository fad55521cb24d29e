"""The process that runs UMAP: pickled inputs in, pickled layouts out, from its own parent only."""

import contextlib
import os
import pickle
import sys

from twcore.analysis.umap_layout import umap_layout


def main() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not mix with the replies
    if hasattr(os, "nice"):
        os.nice(19)  # clicks come first
    with contextlib.suppress(EOFError, BrokenPipeError):  # the server has gone
        while True:
            pickle.dump(umap_layout(pickle.load(sys.stdin.buffer)), replies)
            replies.flush()


if __name__ == "__main__":
    main()
