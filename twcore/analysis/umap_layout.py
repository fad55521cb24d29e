"""Seeded UMAP. Importing the library takes seconds, and minutes the first time: no page may."""

from __future__ import annotations

import warnings

import numpy as np
import pandas as pd

from twcore.analysis.maps import MapInput
from twcore.schema import Array

_NEIGHBOURS, _MOST_FOR_MORE_ROUNDS = 15, 200_000
_MOST_FOR_ALL_PAIRS = 4096  # below this UMAP measures every pair, and compiles a second to do so


def umap_layout(source: MapInput) -> Array:
    """(size, 2). Identical items are laid out once and share a place."""
    import umap

    # By a hash of each row, since sorting a million rows takes a quarter of a minute.
    hashes = pd.util.hash_pandas_object(pd.DataFrame(source.vectors, copy=False), index=False)
    _, first, inverse = np.unique(hashes.to_numpy(), return_index=True, return_inverse=True)
    vectors = source.vectors[np.ix_(first, first)] if source.is_distance else source.vectors[first]
    is_distance = source.is_distance or len(vectors) < _MOST_FOR_ALL_PAIRS
    if is_distance and not source.is_distance:
        vectors = (1 - vectors @ vectors.T).clip(0)
        np.fill_diagonal(vectors, 0)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about seeds, threads and inverse transforms
        positions = umap.UMAP(
            n_neighbors=int(np.clip(len(vectors) // 4, 4, _NEIGHBOURS)),
            # The library's 200 rounds for over 10,000 points leave many neighbours apart.
            n_epochs=400 if len(vectors) <= _MOST_FOR_MORE_ROUNDS else 200,
            metric="precomputed" if is_distance else "cosine",
            min_dist=0.1,
            # The default would cut off, and give no position to, an item unlike all others.
            disconnection_distance=np.inf,
            compatibility_layout=False,
            random_state=0,
        ).fit_transform(vectors.astype(np.float32, copy=False))
    return source.spread(positions[inverse.ravel()])
