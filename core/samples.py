"""The training samples: what every model learns from, whatever they were read from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from . import limits
from .arrays import Bools, Floats, Ints, renumber, shuffle_keys
from .classes import Classes
from .errors import InputError, listing
from .features import Features
from .feedback import Feedback
from .holdout import Holdout, observation_counts, spread
from .i18n import tr
from .observations import content_keys, joined
from .scene import Scene


@dataclass(frozen=True)
class Samples:
    values: Floats  # (n, m), all finite
    labels: Ints  # (n,) positions in `classes`; all 0 when there are no classes
    classes: Classes
    features: Features
    holdout: Holdout
    rows: Ints  # (n,) the row of the user's layer or table that each sample came from
    xy: Floats | None = None  # (n, 2); never saved with a model
    targets: Floats | None = None  # (n, t) numbers to approximate
    target_names: tuple[str, ...] = ()
    matched: Holdout | None = None  # for the check, if the map lies farther from the samples than they do
    scene: Scene = field(default_factory=Scene)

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
            xy=None if self.xy is None else self.xy[kept],
            targets=None if self.targets is None else self.targets[kept],
        )

    @property
    def numbers(self) -> Floats:
        """The values, and then any targets."""
        return self.values if self.targets is None else np.hstack([self.values, self.targets])

    @property
    def groups(self) -> Ints:
        return self.holdout.groups

    @property
    def checked(self) -> Holdout:
        """What the check holds out. Training itself goes by `holdout`, so the map's extent changes no model."""
        return self.matched or self.holdout

    @property
    def class_sizes(self) -> Ints:
        return np.bincount(self.labels, minlength=len(self.classes))

    def shuffled(self) -> Samples:
        """In an order that depends on their values alone, so that the order of the user's rows changes nothing."""
        keys = content_keys(self.numbers, self.labels)
        order = np.argsort(keys)
        return replace(
            self[order], holdout=replace(self.holdout[order], groups=renumber(self.groups[order]), keys=keys[order])
        )

    def in_given_order(self) -> Ints:
        """Their positions, by the user's rows and then from north-west to south-east."""
        return np.lexsort((*(() if self.xy is None else (self.xy[:, 0], -self.xy[:, 1])), self.rows))

    def joined_by(self, keys: Ints) -> Samples:
        """Those that share a key are one observation."""
        return replace(self, holdout=replace(self.holdout, groups=joined(self.groups, keys)))

    def only_features(self, kept: Bools) -> Samples:
        return replace(self, values=self.values[:, kept], features=self.features.only(kept))


def require_size(sample_count: int, feature_count: int) -> None:
    if feature_count > limits.FEATURES:
        raise InputError(
            tr("There are {count} features, and the limit is {limit}.", count=feature_count, limit=limits.FEATURES)
        )
    most = min(limits.SAMPLES, limits.SAMPLE_VALUES // max(feature_count, 1))
    if sample_count > most:
        raise InputError(
            tr(
                "There are more than {limit} samples, the limit for {count} features. "
                "Lower the largest number of samples per class (MAX_SAMPLES).",
                limit=most,
                count=feature_count,
            )
        )


def capped(samples: Samples, cap: int, seed: int, feedback: Feedback) -> Samples:
    """At most `cap` table rows of each class; all of them if it is 0."""
    if not cap:
        return samples
    kept = spread(samples.labels, samples.groups, shuffle_keys(content_keys(samples.values, samples.labels), seed), cap)
    note_cap(int((~kept).sum()), cap, feedback)
    return samples[kept]


def note_cap(left_out: int, cap: int, feedback: Feedback) -> None:
    if left_out:
        feedback.note(
            tr(
                "Samples left out by the cap of {cap} per class (MAX_SAMPLES): {count}. "
                "The kept ones are spread over all observations.",
                cap=cap,
                count=left_out,
            )
        )


def ready_to_train(samples: Samples, feedback: Feedback) -> Samples:
    """The samples without empty classes and constant features, or the reason why they cannot serve."""
    if not len(samples):
        raise InputError(" ".join([tr("No usable sample is left."), *feedback.notes]))
    require_size(len(samples), len(samples.features))
    if len(samples.classes):
        samples = _without_empty_classes(samples, feedback)
        _require_classes(samples, feedback)
    varies = np.ptp(samples.values, axis=0) > 0
    if not varies.any():
        raise InputError(tr("Every feature has one value in all samples, so there is nothing to learn from."))
    note_constant([name for name, kept in zip(samples.features.names, varies) if not kept], feedback)
    return samples.only_features(varies).shuffled()


def note_constant(names: Sequence[str], feedback: Feedback) -> None:
    if names:
        feedback.note(
            tr("Features left out because they are the same in every sample: {names}.", names=listing(names, 20))
        )


def _without_empty_classes(samples: Samples, feedback: Feedback) -> Samples:
    present = samples.class_sizes > 0
    if not present.all():
        lost = listing(samples.classes.only(~present).titles)
        feedback.note(tr("Classes left out because none of their samples is usable: {names}.", names=lost))
    return replace(samples, classes=samples.classes.only(present), labels=(present.cumsum() - 1)[samples.labels])


def _require_classes(samples: Samples, feedback: Feedback) -> None:
    if len(samples.classes) < 2:
        single = tr(
            "All samples are of one class, '{name}'. At least two classes are needed.", name=samples.classes.titles[0]
        )
        raise InputError(" ".join([single, *feedback.notes]))


def refuse_ids(labels: Ints, groups: Ints, field_name: str) -> None:
    sizes = np.bincount(labels)
    present = np.count_nonzero(sizes)
    # One polygon for each class is a common first try, so polygons get more benefit of the doubt.
    lone_observations = np.count_nonzero(observation_counts(labels, groups) == 1)
    if (present > 10 and 2 * np.count_nonzero(sizes == 1) > len(labels)) or (
        present > 30 and lone_observations > 0.9 * present
    ):
        raise InputError(
            tr(
                "Nearly every observation has a class of its own ({count} classes). "
                "Is the field '{name}' an id or a measurement? Choose the field that holds the class.",
                name=field_name,
                count=present,
            )
        )
