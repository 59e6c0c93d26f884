"""The choices that a perceptron offers."""

from __future__ import annotations

import re

from ...runtime import InputError, listing
from ...runtime.choices import Choice
from ...runtime.lists import SEPARATOR

HIDDEN_SIZE, WIDE_SIZE = 24, 64  # by default: for Levenberg–Marquardt, and for the quasi-Newton method
CONTROL_SHARE, MOST_CONTROL_SHARE = 0.25, 0.9
STEPS, MOST_STEPS = 300, 100_000
MOST_DECAY = 1e6
MOST_NEURONS = 1000
MOST_LAYERS = 10


class Activation(Choice):
    RELU = 0, "Rectified linear (ReLU)"
    LOGISTIC = 1, "Logistic"
    LINEAR = 2, "Linear"
    TANH = 3, "Hyperbolic tangent"


class Method(Choice):
    AUTOMATIC = 0, "Automatic: Levenberg–Marquardt unless the network is too large"
    LEVENBERG_MARQUARDT = 1, "Levenberg–Marquardt"
    QUASI_NEWTON = 2, "Quasi-Newton (L-BFGS)"


class Criterion(Choice):
    ENTROPY = 0, "Entropy"
    SQUARED_ERROR = 1, "Squared error"


Architecture = tuple[tuple[int, Activation], ...]  # each layer's size and activation


def read_architecture(text: str, usual: Activation) -> Architecture:
    """Hidden layers as a user writes them: "24", "14 logistic, 6 linear", or "0" for none."""
    names = {activation.name.lower(): activation for activation in Activation}
    layer = rf"(\d{{1,9}})(?!\d)\s*({'|'.join(names)})?{SEPARATOR}*"
    text = text.strip().lower()
    architecture = tuple((int(size), names.get(name, usual)) for size, name in re.findall(layer, text))
    if text == "0":
        return ()
    fits = 0 < len(architecture) <= MOST_LAYERS and all(0 < size <= MOST_NEURONS for size, _ in architecture)
    if re.sub(layer, "", text) or not fits:
        raise InputError(
            "The hidden layers (HIDDEN) cannot be '{text}'. Give up to {layers} sizes from 1 to {limit}, such as "
            "'24' or '14 logistic, 6 linear', or '0' for none. The activations are {names}.",
            text=text,
            layers=MOST_LAYERS,
            limit=MOST_NEURONS,
            names=listing(names),
        )
    return architecture
