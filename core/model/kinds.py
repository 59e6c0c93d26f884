"""The kinds of network. A folder in `networks/` is all the registration there is, and its name is the kind."""

from __future__ import annotations

import pkgutil
from importlib import import_module
from pathlib import Path
from typing import Any

from ..runtime.late import subclasses_in
from .interface import Network, Trainer

KINDS = tuple(folder.name for folder in pkgutil.iter_modules([str(Path(__file__).parents[1] / "networks")]))


def kind_of(member: Network | Trainer) -> str:
    """The name of its folder; empty for one that lies in none, such as a benchmark's forest."""
    return type(member).__module__.rpartition(".")[0].rpartition(".")[2]


def schema_of(kind: str) -> Any:
    if kind not in KINDS:  # a file must not choose what is imported
        raise KeyError(kind)
    return import_module(f"..networks.{kind}.network", __package__).SCHEMA


def trainer_of(kind: str) -> type[Trainer]:
    trainer: type[Trainer] = subclasses_in(f"..networks.{kind}.trainer", __package__, Trainer)[0]
    return trainer


def rivals(seed: int, favourable: int | None) -> list[Trainer]:
    """The trainers that are compared, at their default settings. Of equally good ones, the first is preferred."""
    compared = [trainer for trainer in map(trainer_of, KINDS) if trainer.RANK]
    return [trainer.by_default(seed, favourable) for trainer in sorted(compared, key=lambda trainer: trainer.RANK)]
