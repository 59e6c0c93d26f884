"""A saved hierarchy grows by new rows, and keeps every rule that it has."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Array
from ...cells import name_key
from ...classes import NO_CLASS, read_labels
from ...colours import class_colours
from ...errors import InputError, listing
from ...feedback import Feedback
from ...i18n import tr
from ...samples import Samples
from ..model import Model
from .lesson import Lesson
from .network import FuzzyNetwork
from .rules import Rule


@dataclass(frozen=True)
class Base:
    """The model that is extended."""

    model: Model
    network: FuzzyNetwork

    @classmethod
    def of(cls, model: Model) -> Base:
        if not isinstance(model.network, FuzzyNetwork):
            raise InputError(tr("Only a model with fuzzy rules can be extended, and MODEL is of another kind."))
        return cls(model, model.network)

    def aligned(self, samples: Samples, feedback: Feedback) -> Samples:
        """New samples with the model's features and its classes. They may be few, and all of one class."""
        if not len(samples):
            raise InputError(" ".join([tr("No usable sample is left."), *feedback.notes]))
        if self.network.named != bool(len(samples.classes)):
            raise InputError(
                tr("The model was trained with labels, so the new samples need a class field (CLASS_FIELD).")
                if self.network.named
                else tr("The model was trained without labels. Leave the class field (CLASS_FIELD) empty.")
            )
        offered, features = list(map(name_key, samples.features.names)), self.model.features
        missing = [name for name in features.names if name_key(name) not in offered]
        if missing:
            raise InputError(
                tr("The new samples lack features of the model: {names}. Give it all it had.", names=listing(missing))
            )
        places = [offered.index(name_key(name)) for name in features.names]
        unused = [name for place, name in enumerate(samples.features.names) if place not in places]
        if unused:
            feedback.note(tr("Features left out because the model does not have them: {names}.", names=listing(unused)))
        samples = replace(samples, values=samples.values[:, places], features=features).shuffled()
        return self._with_all_classes(samples, feedback) if self.network.named else samples

    def resumed(self, samples: Samples, feedback: Feedback) -> tuple[tuple[Rule, ...], Lesson]:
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
        return network.rules, Lesson(np.vstack([known, samples.values]), np.append(taught, samples.labels), unexplained)

    def _with_all_classes(self, samples: Samples, feedback: Feedback) -> Samples:
        old = self.model.classes
        names = [name if old.find(name) == NO_CLASS else old.names[old.find(name)] for name in samples.classes.names]
        classes, labels = read_labels([*old.names, *(names[label] for label in samples.labels)], "", feedback, True)
        places = labels[: len(old)].tolist()
        if old.colours:
            captions, colours = list(classes.names), class_colours(classes)
            for place, caption, colour in zip(places, old.titles, old.colours):
                captions[place], colours[place] = caption, colour
            classes = replace(classes, captions=tuple(captions), colours=tuple(colours))
        moved = [name for name, code, place in zip(old.names, old.codes, places) if classes.codes[place] != code]
        if moved:
            feedback.note(
                tr("Classes that get other codes in maps, to make room for new ones: {names}.", names=listing(moved))
            )
        return replace(samples, classes=old if classes.names == old.names else classes, labels=labels[len(old) :])


def _relabelled(rules: tuple[Rule, ...], labels: Array) -> tuple[Rule, ...]:
    return tuple(
        replace(rule, label=int(labels[rule.label]), children=_relabelled(rule.children, labels)) for rule in rules
    )
