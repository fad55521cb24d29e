"""The child process that draws figures: Vega-Lite specs in, files out, both as JSON."""

import base64
import json
import sys

import vl_convert

_PNG_SCALE = 3  # about 300 dots per inch


def main() -> None:
    files = []
    for suffix, spec in json.load(sys.stdin.buffer):
        # No base URL is allowed, so a spec can make it fetch nothing.
        if suffix == ".svg":
            content = vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]).encode()
        elif suffix == ".png":
            content = vl_convert.vegalite_to_png(spec, scale=_PNG_SCALE, allowed_base_urls=[])
        else:
            content = vl_convert.vegalite_to_pdf(spec, allowed_base_urls=[])
        files.append(base64.b64encode(content).decode())
    json.dump(files, sys.stdout)


if __name__ == "__main__":
    main()
