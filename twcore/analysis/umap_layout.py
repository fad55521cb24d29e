"""Seeded UMAP. Importing the library takes seconds, and minutes the first time: no page may."""

from __future__ import annotations

import warnings

import numpy as np

from twcore.analysis.maps import MapInput
from twcore.schema import Array

_NEIGHBOURS = 30


def umap_layout(source: MapInput) -> Array:
    """(size, 2). Identical items are laid out once and share a place."""
    import umap

    _, first, inverse = np.unique(source.vectors, axis=0, return_index=True, return_inverse=True)
    vectors = source.vectors[np.ix_(first, first)] if source.is_distance else source.vectors[first]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about seeds, threads and inverse transforms
        positions = umap.UMAP(
            n_neighbors=int(np.clip(len(vectors) // 4, 4, _NEIGHBOURS)),
            metric="precomputed" if source.is_distance else "cosine",
            min_dist=0.3,
            # The default would cut off, and give no position to, an item unlike all others.
            disconnection_distance=np.inf,
            compatibility_layout=False,
            random_state=0,
        ).fit_transform(vectors.astype(np.float32))
    return source.spread(positions[inverse.ravel()])
