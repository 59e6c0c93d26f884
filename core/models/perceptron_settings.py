"""The choices that a perceptron offers. Like `core.settings`, it imports nothing heavy, and its numbers are fixed."""

from __future__ import annotations

import re

from ..errors import InputError, listing
from ..i18n import tr
from ..lists import SEPARATOR
from ..settings import Choice

HIDDEN_SIZE = 24
CONTROL_SHARE = 0.25
STEPS = 300
MOST_NEURONS = 1000
MOST_LAYERS = 10


class Activation(Choice):
    RELU = 0
    LOGISTIC = 1
    LINEAR = 2
    TANH = 3

    @classmethod
    def titles(cls) -> list[str]:
        return [tr("Rectified linear (ReLU)"), tr("Logistic"), tr("Linear"), tr("Hyperbolic tangent")]


class Method(Choice):
    AUTOMATIC = 0
    LEVENBERG_MARQUARDT = 1
    QUASI_NEWTON = 2

    @classmethod
    def titles(cls) -> list[str]:
        return [
            tr("Automatic: Levenberg–Marquardt unless the network is too large"),
            tr("Levenberg–Marquardt"),
            tr("Quasi-Newton (L-BFGS)"),
        ]


class Criterion(Choice):
    ENTROPY = 0
    SQUARED_ERROR = 1

    @classmethod
    def titles(cls) -> list[str]:
        return [tr("Entropy"), tr("Squared error")]


Plan = tuple[tuple[int, Activation], ...]  # each layer's size and activation


def read_plan(text: str, usual: Activation) -> Plan:
    """Hidden layers as a user writes them: "24", "14 logistic, 6 linear", or "0" for none."""
    names = {activation.name.lower(): activation for activation in Activation}
    layer = rf"(\d{{1,9}})(?!\d)\s*({'|'.join(names)})?{SEPARATOR}*"
    text = text.strip().lower()
    plan = tuple((int(size), names.get(name, usual)) for size, name in re.findall(layer, text))
    if text == "0":
        return ()
    if re.sub(layer, "", text) or not 0 < len(plan) <= MOST_LAYERS or not all(0 < n <= MOST_NEURONS for n, _ in plan):
        raise InputError(
            tr(
                "The hidden layers (HIDDEN) cannot be '{text}'. Give up to {layers} sizes from 1 to {limit}, such as "
                "'24' or '14 logistic, 6 linear', or '0' for none. The activations are {names}.",
                text=text,
                layers=MOST_LAYERS,
                limit=MOST_NEURONS,
                names=listing(names),
            )
        )
    return plan
