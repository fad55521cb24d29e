"""Draw every figure of the example, and write the page that shows them."""

import inspect
import io
from typing import Any

from PIL import Image

import twcore
from scripts.environment import ROOT
from twcore.examples import EXAMPLE, VARIANTS, variant_path
from twcore.export import images
from twcore.figures.style import Style
from twcore.storage import bundle

FOLDER, MOST_PIXELS = ROOT / "docs" / "gallery", 900
DOCUMENT = "1961-Kennedy-1-33"
OF_MODELS = ("model_quality", "topic_flows", "topic_stability")
_NOT_ALONE = (*OF_MODELS, "topic_matches", "outlier_topics")
# The outliers' figure is left out, since the example has none.
ARGUMENTS: dict[str, list[Any]] = {
    **{name: [] for name in twcore.figures.__all__ if name not in _NOT_ALONE},
    **{name: [3] for name in ("term_bars", "topic_cloud", "word_ranks")},
    **{name: [3, 8] for name in ("topic_pair", "concept_compass")},
    **{name: [["tax"]] for name in ("word_map", "word_topics")},
    **{name: [DOCUMENT] for name in ("document_topics", "document_timeline")},
    **{name: ["party"] for name in ("group_heat_map", "group_topic_grid", "group_cloud_grid")},
    **{
        name: ["party", "Democratic"]
        for name in ("group_topics", "group_cloud", "group_differences", "telling_topics")
    },
    "group_map": ["president"],
    "group_means": ["party", 3],
}


def main() -> None:
    data = bundle.read(EXAMPLE)
    others = [twcore.prepare(variant_path(key), data.texts) for key in VARIANTS]
    models = {name: [others] for name in OF_MODELS} | {"topic_matches": others[-1:]}
    calls = ARGUMENTS | models
    functions = {name: getattr(twcore.figures, name) for name in calls}
    specs = [functions[n].parts(data, *arguments).styled(Style()) for n, arguments in calls.items()]
    FOLDER.mkdir(exist_ok=True)
    lines = [
        "# Gallery",
        "",
        "Every figure, on the example. [Figures](figures.md) has their options.",
    ]
    for name, png in zip(calls, images.rendered(specs, ".png"), strict=True):
        picture = Image.open(io.BytesIO(png)).convert("RGB").reduce(3)
        picture.thumbnail((MOST_PIXELS, 3 * MOST_PIXELS))
        picture.quantize(128).save(FOLDER / f"{name}.png", optimize=True)
        about = (inspect.getdoc(functions[name]) or "").splitlines()[0].replace("``", "`")
        lines += [
            "",
            f"## `{name}`",
            "",
            about,
            "",
            f"![{name.replace('_', ' ')}](gallery/{name}.png)",
        ]
    FOLDER.with_suffix(".md").write_text("\n".join([*lines, ""]), encoding="utf-8")


if __name__ == "__main__":
    main()
