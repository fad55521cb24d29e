"""Trees over things that have distances, without recursion: a tree may be a chain of a thousand."""

from __future__ import annotations

import heapq
from dataclasses import dataclass

import numpy as np

from twcore.schema import Array

_MOST_FOR_BEST_ORDER = 300  # it takes cubic time


@dataclass(frozen=True, eq=False)
class Tree:
    """Node 0 is the root, and a parent comes before its children."""

    leaves: Array  # the items, in the order in which they are drawn
    spans: list[slice]  # for each node, its part of ``leaves``
    children: list[list[int]]
    heights: list[float]

    def items(self, node: int) -> Array:
        return self.leaves[self.spans[node]]

    def cut(self, count: int, root: int = 0) -> list[int]:
        """``count`` branches that make up ``root``, in order. The highest joints part first."""
        open_nodes, done = [(-self.heights[root], root)], list[int]()
        while open_nodes and len(open_nodes) + len(done) < count:
            node = heapq.heappop(open_nodes)[1]
            done += [node] * (not self.children[node])
            for child in self.children[node]:
                heapq.heappush(open_nodes, (-self.heights[child], child))
        return sorted([*done, *(node for _, node in open_nodes)])

    def path(self, items: Array) -> list[int]:
        """From the root to the smallest branch that holds these items, if it has any of them."""
        places = np.flatnonzero(np.isin(self.leaves, items))
        first, last = (places[0], places[-1]) if len(places) else (0, len(self.leaves) - 1)
        return [n for n, span in enumerate(self.spans) if span.start <= first and last < span.stop]


def clustered(items: Array, distances: Array, method: str) -> Tree:
    """By one of SciPy's linkages, with neighbouring leaves as near as the tree allows."""
    # Only some pages need these, and they take a fifth of a second to import.
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    size = len(items)
    if size == 1:
        return Tree(items, [slice(0, 1)], [[]], [0.0])
    apart = squareform(distances, checks=False)
    joints = linkage(apart, method, optimal_ordering=size <= _MOST_FOR_BEST_ORDER)
    children = [[] for _ in items] + joints[:, :2].astype(int).tolist()
    heights = np.r_[np.zeros(size), joints[:, 2]]
    return _walked(children, len(children) - 1, dict(enumerate(items.tolist())), heights)


def from_parents(parents: Array, heights: Array | None, kept: Array) -> Tree:
    """A model's own tree, cut down to the ``kept`` leaves. Several roots get one above them."""
    top = len(parents)
    children: list[list[int]] = [[] for _ in range(top + 1)]
    levels, linked = np.zeros(top + 1), set[int]()
    for leaf in kept.tolist():
        node = leaf
        while node != top:
            parent = top if parents[node] < 0 else int(parents[node])
            children[parent] += [node] * (node not in linked)
            linked.add(node)
            levels[parent], node = max(levels[parent], levels[node] + 1), parent
    if heights is not None:
        levels = np.r_[heights, 1.1 * heights.max()]
    return _walked(children, top, {leaf: leaf for leaf in kept.tolist()}, levels)


def _walked(children: list[list[int]], root: int, items: dict[int, int], heights: Array) -> Tree:
    """Numbers the nodes depth first, and passes over joints that join nothing."""
    leaves: list[int] = []
    starts: list[int] = []
    own_children: list[list[int]] = []
    own_heights: list[float] = []
    waiting = [(root, -1)]
    while waiting:
        node, parent = waiting.pop()
        if len(children[node]) == 1:
            waiting.append((children[node][0], parent))
            continue
        if parent >= 0:
            own_children[parent].append(len(starts))
        waiting += [(child, len(starts)) for child in reversed(children[node])]
        starts.append(len(leaves))
        own_children.append([])
        own_heights.append(float(heights[node]) if children[node] else 0.0)
        leaves += [] if children[node] else [items[node]]
    ends = [start + 1 for start in starts]
    for node in reversed(range(len(starts))):
        ends[node] = ends[own_children[node][-1]] if own_children[node] else ends[node]
    return Tree(np.array(leaves), list(map(slice, starts, ends)), own_children, own_heights)
