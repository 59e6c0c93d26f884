"""A saved hierarchy grows by new rows, and keeps every rule that it has."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...data import NO_CLASS, Samples, Task, class_colours, read_labels
from ...data.cells import name_key
from ...data.grades import in_grade_order
from ...data.preparation import filled, require_some
from ...data.settings import SampleSettings
from ...data.terms import AMOUNT, CATEGORY
from ...model import Model
from ...numerics import Array, Bools, Floats, Ints
from ...runtime import Feedback, InputError, listing
from .network import FuzzyNetwork
from .rules import Rule


@dataclass(frozen=True)
class TrainingRows:
    """The rows that a hierarchy learns from."""

    values: Floats
    labels: Ints
    unexplained: Bools  # rules grow only where there are such rows
    areas: Floats | None = None  # that they stand for, if they were drawn from a whole map

    def __getitem__(self, kept: Bools) -> TrainingRows:
        areas = None if self.areas is None else self.areas[kept]
        return TrainingRows(self.values[kept], self.labels[kept], self.unexplained[kept], areas)


@dataclass(frozen=True)
class Base:
    """The model that is extended."""

    model: Model
    network: FuzzyNetwork

    @classmethod
    def of(cls, model: Model) -> Base:
        if not isinstance(model.network, FuzzyNetwork):
            raise InputError("Only a model with fuzzy rules can be extended, and MODEL is of another kind.")
        return cls(model, model.network)

    def completed(self, settings: SampleSettings) -> SampleSettings:
        """With the model's fields and its no-data value, unless others are given, and with its way to read them."""
        trained = self.model.predictors
        return replace(
            settings,
            fields=settings.fields or list(dict.fromkeys(trained.fields)),
            nodata=settings.nodata or trained.nodata,
            categorical=[title for title, kind in zip(trained.titles, trained.kinds) if kind == CATEGORY],
            as_given=True,
            keeps_all=True,
            empty_is_absent=settings.empty_is_absent or AMOUNT in trained.kinds,
        )

    def note_growth(self, network: FuzzyNetwork, feedback: Feedback) -> None:
        feedback.note(
            "Rules in the model before: {old}; added: {new}. The figures of accuracy describe the new samples "
            "alone, and flatter if the model has seen them before.",
            old=len(self.network.numbered),
            new=len(network.numbered) - len(self.network.numbered),
        )

    def aligned(self, samples: Samples, feedback: Feedback, grades: Sequence[str] | None = None) -> Samples:
        """New samples with the model's predictors and its classes. They may be few, and all of one class."""
        require_some(samples, feedback)
        if self.network.named and samples.task is not Task.CLASSIFY:
            raise InputError("The model was trained with labels, so the new samples need a class field (CLASS_FIELD).")
        if not self.network.named and samples.task is Task.CLASSIFY:
            raise InputError("The model was trained without labels. Leave the class field (CLASS_FIELD) empty.")
        new, predictors = samples.predictors, self.model.predictors
        if new.band_names == predictors.band_names:
            predictors = replace(predictors, band_captions=new.band_captions)
        sources = list(map(name_key, new.titles))
        if missing := [title for title in dict.fromkeys(predictors.titles) if name_key(title) not in sources]:
            raise InputError(
                "The new samples lack predictors of the model: {names}. Give it all it had.", names=listing(missing)
            )
        known = set(map(name_key, predictors.titles))
        if unused := [title for title in dict.fromkeys(new.titles) if name_key(title) not in known]:
            feedback.note("Predictors left out because the model does not have them: {names}.", names=listing(unused))
        columns = dict(zip(map(name_key, new.names), samples.values.T))
        none = (0 * samples.values[:, sources.index(name_key(title))] for title in predictors.titles)  # of a category
        values = np.column_stack([columns.get(name_key(name), zeros) for name, zeros in zip(predictors.names, none)])
        samples = filled(replace(samples, values=values, predictors=predictors, unlabelled=None).shuffled(), feedback)
        require_some(samples, feedback)
        return self._with_all_classes(samples, grades, feedback) if self.network.named else samples

    def resumed(self, samples: Samples, feedback: Feedback) -> tuple[tuple[Rule, ...], TrainingRows]:
        """The rules to go on from, and the old rows with the `aligned` new ones that the model misjudges marked."""
        network, known = self.network, self.model.novelty.samples
        if network.named:
            labels = np.array([samples.classes.names.index(name) for name in self.model.classes.names])
            network = replace(network, rules=_relabelled(network.rules, labels), class_count=len(samples.classes))
        # The model file has the values of its samples but not their labels: its own answers stand in for them.
        taught, answers = network.labels(known), network.labels(samples.values)
        if network.named:
            known, taught = known[taught != NO_CLASS], taught[taught != NO_CLASS]
            misjudged = answers != samples.labels
        else:
            taught = np.zeros_like(taught)
            misjudged = (answers == NO_CLASS) | (self.model.novelty(samples.values, feedback) > 1)
        unexplained = np.append(np.zeros(len(known), bool), misjudged)
        return network.rules, TrainingRows(
            np.vstack([known, samples.values]), np.append(taught, samples.labels), unexplained
        )

    def _with_all_classes(self, samples: Samples, grades: Sequence[str] | None, feedback: Feedback) -> Samples:
        old = self.model.classes
        names = [name if old.find(name) == NO_CLASS else old.names[old.find(name)] for name in samples.classes.names]
        if set(names) <= set(old.names):
            return replace(samples, classes=old, labels=np.array(list(map(old.names.index, names)))[samples.labels])
        classes, labels = read_labels([*old.names, *(names[label] for label in samples.labels)], "", feedback, True)
        if grades is not None:
            classes, labels = in_grade_order(classes, labels, grades, feedback)
        places = labels[: len(old)].tolist()
        if old.colours:
            captions, colours = list(classes.names), class_colours(classes)
            for place, caption, colour in zip(places, old.titles, old.colours):
                captions[place], colours[place] = caption, colour
            classes = replace(classes, captions=tuple(captions), colours=tuple(colours))
        moved = [name for name, code, place in zip(old.names, old.codes, places) if classes.codes[place] != code]
        if moved:
            feedback.note(
                "Classes that get other codes in maps, to make room for new ones: {names}.", names=listing(moved)
            )
        return replace(samples, classes=classes, labels=labels[len(old) :])


def _relabelled(rules: tuple[Rule, ...], labels: Array) -> tuple[Rule, ...]:
    return tuple(
        replace(rule, label=int(labels[rule.label]), children=_relabelled(rule.children, labels)) for rule in rules
    )
