"""Times ``topicloom prepare`` on a BERTopic pickle against merely importing BERTopic.

python -m benchmarks.prepare MODEL.pkl CORPUS
"""

from __future__ import annotations

import argparse
import compileall
import statistics
import subprocess
import sys
import tempfile
import time

from scripts.environment import ROOT

RUNS = 3


def seconds(*arguments: str) -> float:
    def once() -> float:
        began = time.perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        return time.perf_counter() - began

    once()  # so that both sides start with warm caches
    return statistics.median(once() for _ in range(RUNS))


def main() -> None:
    parser = argparse.ArgumentParser(description="Time prepare against importing BERTopic.")
    parser.add_argument("model")
    parser.add_argument("corpus")
    options = parser.parse_args()
    for package in ("twcore", "adapters"):
        compileall.compile_dir(ROOT / package, quiet=1)
    importing = seconds("-c", "import bertopic")
    with tempfile.TemporaryDirectory() as folder:
        command = ["prepare", options.model, "--corpus", options.corpus, "--no-maps"]
        preparing = seconds("-m", "twcore", *command, "-o", f"{folder}/model.loom")
    print(f"import bertopic    {importing:5.1f} s")
    print(f"topicloom prepare  {preparing:5.1f} s  {preparing / importing:.2f} × that")


if __name__ == "__main__":
    main()
