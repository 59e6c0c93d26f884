"""What the user is told of the plane: how it was drawn, and how well it finds each side."""

from __future__ import annotations

import numpy as np

from ...data import Samples
from ...model.settings import Priors
from ...report.accuracy import against_baseline
from ...runtime import Feedback, tr
from ...validation.accuracy import Accuracy
from .network import PortraitNetwork

POOR = 0.75  # a balanced accuracy under this leaves over half of the errors of a guess


def note_plane(network: PortraitNetwork, samples: Samples, feedback: Feedback) -> None:
    if network.plane.soft:
        feedback.tally(
            "The plane has a soft margin, which lets the sides overlap. Training samples on its wrong side: {count} of "
            "{total}.",
            np.sum(network.predict(samples.values).labels != samples.labels),
            total=len(samples),
        )
    dropped = network.dropped(samples)
    feedback.tally(
        "Samples dropped because they obstruct the separation: {count} of {total}. Validation still tests them.",
        dropped.sum(),
        total=len(samples),
    )
    for title, lost, size in zip(samples.classes.titles, np.bincount(samples.labels, dropped), samples.class_sizes):
        if 2 * lost > size:
            feedback.note(
                "Most samples of the class '{name}' were dropped, so the plane hardly describes it. Add samples of "
                "it, or predictors that tell it apart.",
                name=title,
            )


def note_sides(accuracy: Accuracy, samples: Samples, priors: Priors, feedback: Feedback) -> None:
    """One figure for both sides can hide the loss of the smaller, or make a plane that finds it look useless."""
    for label, title in enumerate(samples.classes.titles):
        if total := int(np.sum(accuracy.truth == label)):
            found = int(accuracy.matrix[label, label])
            feedback.info(
                tr("Held-out samples of '{name}' found: {count} of {total}.", name=title, count=found, total=total)
            )
    if np.isnan(accuracy.producers).any():  # validation has said that a side could not be checked
        return
    if accuracy.balanced < POOR:
        feedback.note(
            "The plane tells the sides apart poorly: the mean of their held-out rates is {rate:.2f}, and a coin gives "
            "0.5. Add predictors, try intervals (ENCODING), or train a PNN, which needs no plane.",
            rate=accuracy.balanced,
        )
    if against_baseline(accuracy) and accuracy.balanced > 0.5 and priors is not Priors.PROPORTIONAL:
        feedback.note(
            "Always answering the larger side would get at least as many samples right, but find none of the smaller. "
            "The plane finds those at the price of false alarms. For more right answers, choose proportional priors "
            "(PRIORS)."
        )
