"""The diagram of a network as plain data: columns of nodes, and the links between them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..numerics import Floats, Ints
from ..runtime import tr

MOST_NODES = 24  # of a layer
POSITIVE, NEGATIVE = "#17498f", "#f08a24"  # dark and light, so that they differ in grey too


@dataclass(frozen=True)
class Tier:
    """A layer, or the inputs. Nodes without `names` are numbered."""

    title: str
    names: Sequence[str] = ()
    colours: Sequence[str] = ()


@dataclass(frozen=True)
class Diagram:
    tiers: Sequence[Tier]
    weights: Sequence[Floats]  # (to, from) between each tier and the next

    @property
    def sizes(self) -> list[int]:
        return [self.weights[0].shape[1], *map(len, self.weights)]

    @property
    def shown(self) -> list[Ints]:
        """Of each tier, the nodes that pass most on, in their own order."""
        heard = [np.ones(1), *(np.abs(weights).sum(axis=1) for weights in self.weights)]
        told = [*(np.abs(weights).sum(axis=0) for weights in self.weights), np.ones(1)]
        return [np.sort(np.argsort(-one * other, kind="stable")[:MOST_NODES]) for one, other in zip(heard, told)]

    @property
    def legend(self) -> list[tuple[str, str, str]]:
        """As that of a figure."""
        return [(tr("positive weight"), POSITIVE, "line"), (tr("negative weight"), NEGATIVE, "line")]
