"""The documents of older model files, brought up to the present version with the answers that they always gave."""

from __future__ import annotations

from typing import Any

from .schema import NO_ARRAY


def _from_1(model: Any) -> None:
    # That 0 is data now follows from the samples that hold it.
    model["features"].update(file_words=[], verbatim=True)
    model["novelty"].update(shape=NO_ARRAY, reaches=NO_ARRAY)
    model.update(scene={"bands": [], "pixels": NO_ARRAY, "digest": ""})
    network = model["network"]
    if network["kind"] == "portrait":
        network.update(sided=True)
    for part in _neural_parts(network):
        part.update(bounds={"low": NO_ARRAY, "high": NO_ARRAY})


def _from_2(model: Any) -> None:
    if model["network"]["kind"] == "pnn":
        model["network"].update(context=None, thin=[])


def _from_3(model: Any) -> None:
    if model["network"]["kind"] == "pnn":
        model["network"].update(condensed=None)


def _from_4(model: Any) -> None:
    model["features"].update(terms=[], filler=None)


def _from_5(model: Any) -> None:
    model.update(answer_key={"fields": [], "merged": []})
    if model["network"]["kind"] == "portrait":
        coordinates = model["network"]["coordinates"]
        count = len(model["features"]["bands"]) + len(model["features"]["fields"])
        coordinates.update(encodings=[coordinates["encoding"]] * count, cuts=coordinates["cuts"] or [NO_ARRAY] * count)
        model["network"]["plane"].update(soft=False)
    if model["network"]["kind"] == "fuzzy":
        model["network"].update(in_order=False)
        rules = list(model["network"]["rules"])
        for rule in rules:  # which grow by the children
            rule.update(quorum=None)
            rules += rule["children"]
    for part in _neural_parts(model["network"]):
        part.update(logarithm=None)


def _neural_parts(network: Any) -> list[Any]:
    """The perceptrons and RBF networks that it is made of."""
    if network["kind"] == "encoder":
        return [network["encoder"], *network["classifier"]]
    return [network] if network["kind"] in ("rbf", "perceptron") else []


STEPS = (_from_1, _from_2, _from_3, _from_4, _from_5)
VERSION = len(STEPS) + 1


def migrate(model: Any) -> None:
    for step in STEPS[model["version"] - 1 :]:
        step(model)
