"""Set up if need be, then run ``topicloom serve`` with these arguments."""

import sys

from scripts import environment

if __name__ == "__main__":
    environment.install()
    sys.exit(environment.run("twcore", "serve", *sys.argv[1:]))
