"""The training samples: what every model learns from, whatever they were read from."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from enum import Enum, auto

import numpy as np

from ..numerics import Array, Bools, Floats, Ints, renumber, shuffle_keys
from ..runtime import Feedback, InputError, limits, tr
from .classes import Classes, not_classes
from .holdout import Holdout, observation_counts, spread
from .observations import content_keys, joined
from .predictors import Predictors
from .vicinity import Vicinity


class Task(Enum):
    """What is to be learned from the samples."""

    CLASSIFY = auto()  # their classes
    REGRESS = auto()  # their targets
    CLUSTER = auto()  # with neither: only how they lie


@dataclass(frozen=True)
class Scene:
    """What a model remembers of the raster that it was trained on."""

    bands: tuple[int, ...] = ()  # the predictors that are bands of an image, which light and haze can shift
    pixels: Floats = field(default_factory=lambda: np.empty(0))  # (p, bands) from all over it, sorted by value
    digest: str = ""  # of all the labelled places together, from which none can be told

    def __post_init__(self) -> None:
        if self.pixels.shape[1:] != ((len(self.bands),) if self.bands else ()) or min(self.bands, default=0) < 0:
            raise ValueError("the pixels and the bands of the scene do not agree")


@dataclass(frozen=True)
class Samples:
    task: Task
    values: Floats  # (n, m); all finite once their gaps are filled
    labels: Ints  # (n,) positions in `classes`; all 0 unless the task is to classify
    targets: Floats  # (n, t) numbers to approximate; t is 0 unless the task is to regress
    classes: Classes
    predictors: Predictors
    holdout: Holdout
    rows: Ints  # (n,) the row of the user's layer or table that each sample came from
    xy: Floats | None = None  # (n, 2); never saved with a model
    target_names: tuple[str, ...] = ()
    matched: Holdout | None = None  # for validation, if the map lies farther from the samples than they do
    scene: Scene = field(default_factory=Scene)
    unlabelled: Floats | None = None  # (p, m) pixels from all over the raster, if that has every predictor
    vicinity: Vicinity | None = None
    lost: Array | None = None  # (n,) the share of the variance that each has lost to gaps, as the check asks it
    lent: Bools | None = None  # (n, m) the gaps of each one's twin; none if it has no twin
    by_twin: Bools | None = None  # (n,) the check asks the twin
    areas: Floats | None = None  # (n,) the pixels that each stands for, if they were drawn from a whole map
    left_out: tuple[str, ...] = ()  # the titles of the classes that were labelled, and have no usable sample

    @classmethod
    def labelled(cls, values: Floats, labels: Ints, classes: Classes, predictors: Predictors, groups: Ints) -> Samples:
        rows = np.arange(len(values))
        return cls(Task.CLASSIFY, values, labels, values[:, :0], classes, predictors, Holdout(groups), rows)

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, kept: Ints | Bools) -> Samples:
        """Some of the samples, with all the classes, so that labels keep their meaning."""
        return replace(
            self,
            values=self.values[kept],
            labels=self.labels[kept],
            holdout=self.holdout[kept],
            matched=None if self.matched is None else self.matched[kept],
            rows=self.rows[kept],
            areas=None if self.areas is None else self.areas[kept],
            xy=None if self.xy is None else self.xy[kept],
            targets=self.targets[kept],
            vicinity=self.vicinity and self.vicinity[kept],
            lost=None if self.lost is None else self.lost[kept],
            lent=None if self.lent is None else self.lent[kept],
            by_twin=None if self.by_twin is None else self.by_twin[kept],
        )

    @property
    def numbers(self) -> Floats:
        """The values, and then any targets."""
        return np.hstack([self.values, self.targets])

    @property
    def groups(self) -> Ints:
        return self.holdout.groups

    @property
    def validation_holdout(self) -> Holdout:
        """What validation holds out. Training itself goes by `holdout`, so the map's extent changes no model."""
        return self.matched or self.holdout

    @property
    def class_sizes(self) -> Ints:
        return np.bincount(self.labels, minlength=len(self.classes))

    def shuffled(self) -> Samples:
        """In an order that depends on their values alone, so that the order of the user's rows changes nothing."""
        keys = content_keys(self.numbers, self.labels)
        order = np.argsort(keys)
        holdout = replace(self.holdout[order], groups=renumber(self.groups[order]), keys=keys[order])
        return replace(self[order], holdout=holdout)

    def in_given_order(self) -> Ints:
        """Their positions, by the user's rows and then from north-west to south-east."""
        place = () if self.xy is None else (self.xy[:, 0], -self.xy[:, 1])
        return np.lexsort((*place, self.rows))

    def joined_by(self, keys: Ints) -> Samples:
        """Those that share a key are one observation."""
        return replace(self, holdout=replace(self.holdout, groups=joined(self.groups, keys)))

    def only_predictors(self, kept: Bools) -> Samples:
        unlabelled = None if self.unlabelled is None else self.unlabelled[:, kept]
        predictors, lent = self.predictors.only(kept), None if self.lent is None else self.lent[:, kept]
        return replace(self, values=self.values[:, kept], predictors=predictors, unlabelled=unlabelled, lent=lent)


def require_size(sample_count: int, predictor_count: int) -> None:
    if predictor_count > limits.PREDICTORS:
        raise InputError(
            "There are {count} predictors, and the limit is {limit}.", count=predictor_count, limit=limits.PREDICTORS
        )
    most = min(limits.SAMPLES, limits.SAMPLE_VALUES // max(predictor_count, 1))
    if sample_count > most:
        raise InputError(
            "There are more than {limit} samples, the limit for {count} predictors. Lower the largest number of "
            "samples per class (MAX_SAMPLES).",
            limit=most,
            count=predictor_count,
        )


def capped(samples: Samples, cap: int, seed: int, feedback: Feedback) -> Samples:
    """At most `cap` table rows of each class; all of them if it is 0."""
    if not cap:
        return samples
    kept = spread(samples.labels, samples.groups, shuffle_keys(content_keys(samples.values, samples.labels), seed), cap)
    note_cap(int((~kept).sum()), cap, feedback)
    return samples[kept]


def note_cap(left_out: int, cap: int, feedback: Feedback) -> None:
    feedback.tally(
        "Samples left out by the cap of {cap} per class (MAX_SAMPLES): {count}. "
        "The kept ones are spread over all observations.",
        left_out,
        cap=cap,
    )


def refuse_ids(labels: Ints, groups: Ints, field_name: str, are_numbers: bool = False) -> None:
    sizes = np.bincount(labels)
    present = np.count_nonzero(sizes)
    # One polygon for each class is a common first try, so polygons get more benefit of the doubt.
    lone_observations = np.count_nonzero(observation_counts(labels, groups) == 1)
    mostly_single = present > 10 and 2 * np.count_nonzero(sizes == 1) > len(labels)
    if mostly_single or (present > 30 and lone_observations > 0.9 * present):
        reason = tr(
            "Nearly every observation has a class of its own ({count} classes). "
            "Is the field '{name}' an id or a measurement? Choose the field that holds the class.",
            name=field_name,
            count=present,
        )
        raise not_classes(reason, are_numbers)
