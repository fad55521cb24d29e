"""python -m benchmarks [SECTION ...]"""

import argparse
import compileall
import importlib
import os
import tempfile
import warnings
from pathlib import Path

from scripts.environment import ROOT

SECTIONS = ("pages", "measures", "scale", "features", "adapters")


def main() -> None:
    parser = argparse.ArgumentParser(description="Time Topicloom beside its peers, in one run.")
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--keep", type=Path, help="a folder in which workloads last between runs")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"there is no section {min(unknown)}")
    for package in ("twcore", "adapters"):
        compileall.compile_dir(ROOT / package, quiet=1)
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TOPICLOOM_HOME"] = str(Path(scratch, "home"))
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for name in options.sections or SECTIONS:
            print(f"\n{name}", flush=True)
            importlib.import_module(f"benchmarks.{name}").run(folder)


if __name__ == "__main__":
    main()
