"""The model file: old ones keep their answers, and a bad one gives a message, never a traceback or a wrong answer."""

import json
import random
import zipfile
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pytest

from pnn_classifier import load
from pnn_classifier.core.model.file import load_model, save_model
from pnn_classifier.core.model.kinds import KINDS
from pnn_classifier.core.model.migrations import VERSION
from pnn_classifier.core.model.schema import Record, decode, encode
from pnn_classifier.core.runtime import limits
from pnn_classifier.core.runtime.errors import InputError
from pnn_classifier.core.runtime.feedback import Feedback

from model_files import VIPERS_MODEL, packed, unpacked
from support import ROOT

MODELS = sorted((ROOT / "tests/models").glob("v*/*.pnn"))
every_model = pytest.mark.parametrize("path", MODELS, ids=lambda path: f"{path.parent.name} {path.stem}")


@every_model
def test_a_model_of_any_version_is_saved_whole_in_the_present_one(tmp_path, path):
    def whole(node, arrays):
        """The leaves of a document by their paths, with the bytes of each array."""
        if isinstance(node, (dict, list)):
            items = node.items() if isinstance(node, dict) else enumerate(node)
            return {(key, *rest): leaf for key, item in items for rest, leaf in whole(item, arrays).items()}
        return {(): arrays.get(node, node) or b""}

    save_model(load_model(path), tmp_path / "again.pnn")
    before, after = whole(*unpacked(path)), whole(*unpacked(tmp_path / "again.pnn"))
    assert after[("network", "kind")] in KINDS and after[("version",)] == VERSION
    if before[("version",)] == VERSION:
        assert after == before
    replaced = {("version",), ("features", "zero_is_data"), ("network", "coordinates", "encoding")}
    assert {key for key in before if after.get(key) != before[key]} <= replaced


@every_model
def test_a_model_gives_the_answers_that_it_gave_when_it_was_released(path):
    """`answers.json` was written by the code that saved the models, for its samples moved by a tenth."""
    model, kept = load_model(path), json.loads(path.with_name("answers.json").read_text())[path.stem]
    queries = model.novelty.samples[:12] * 1.1
    found = {**vars(model.network.predict(queries)), "novelty": model.novelty(queries, Feedback())}
    assert {name for name, values in found.items() if values is not None} == kept.keys()
    for name, values in kept.items():
        assert found[name] == pytest.approx(np.array(values), rel=1e-4, abs=1e-9)


@pytest.mark.parametrize("version", range(3, VERSION + 1))
def test_a_model_with_surroundings_gives_the_map_that_it_gave_when_it_was_released(version):
    folder, noise = ROOT / f"tests/models/v{version}", np.random.RandomState(0).normal(size=(3, 12, 60))
    image = 50 + noise + 3 * np.sin(np.arange(60) / [[[9]], [[-9]], [[999]]]).clip(0)
    rows = ["".join(map(str, row)) for row in load(folder / "pnn.pnn").map_array(image, "none")]
    assert rows == json.loads((folder / "answers.json").read_text())["pnn map"]


@pytest.mark.parametrize("version", range(5, VERSION + 1))
def test_a_model_reads_categories_dates_absences_and_gaps_as_it_did_when_it_was_released(version):
    folder = ROOT / f"tests/models/v{version}"
    kept = json.loads((folder / "answers.json").read_text())["terms rows"]
    assert load(folder / "terms.pnn").predict_proba(kept["rows"]) == pytest.approx(np.array(kept["probabilities"]))


def test_a_huge_model_is_refused_before_it_is_unpacked(tmp_path):
    with zipfile.ZipFile(packed(tmp_path / "huge.pnn", *unpacked(VIPERS_MODEL)), "a") as archive:
        archive.writestr("padding", "")
        archive.getinfo("padding").file_size = limits.MODEL_BYTES
    with pytest.raises(InputError, match="more than a model can hold"):
        load_model(tmp_path / "huge.pnn")


@every_model
def test_damaged_bytes_give_a_message_or_the_same_model(tmp_path, path):
    chance, original = random.Random(0), path.read_bytes()
    save_model(load_model(path), tmp_path / "whole.pnn")
    for _ in range(100):
        data, place = bytearray(original), chance.randrange(len(original))
        data[place : place + chance.choice([1, 1, 1, 9, len(data)])] = chance.randbytes(1)
        (tmp_path / "bad.pnn").write_bytes(data)
        with suppress(InputError):
            save_model(load_model(tmp_path / "bad.pnn"), tmp_path / "again.pnn")
            assert unpacked(tmp_path / "again.pnn") == unpacked(tmp_path / "whole.pnn")


def places(node):
    """Every (container, key) of a JSON document."""
    for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from places(node[key])


@every_model
def test_edited_parts_give_a_message_or_a_model_that_answers_in_form(tmp_path, path):
    chance = random.Random(0)
    for _ in range(250):
        document, arrays = unpacked(path)
        node, key = chance.choice(list(places(document)))
        if chance.random() < 0.3:
            name = chance.choice(list(arrays))
            number = np.array(chance.choice([0, -1, -2, 7, 2**40, 1e140, 1e-320, -1.0, np.nan])).tobytes()
            place = 8 * chance.randrange(len(arrays[name]) // 8 or 1)
            arrays[name] = arrays[name][:place] + number + arrays[name][place + 8 :]
        else:
            other, its_key = chance.choice(list(places(document)))
            alike = [own[at] for own, at in places(document) if type(own[at]) is type(node[key])]
            odd = [None, True, 0, -1, 10**30, 1e-320, 1e308, "", "x", [], {}, other[its_key]]
            node[key] = json.loads(json.dumps(chance.choice(chance.choice([alike, odd]))))
        try:
            model = load_model(packed(tmp_path / "edited.pnn", document, arrays))
        except InputError:
            continue
        queries = model.novelty.samples
        with np.errstate(all="ignore"):
            answers = model.network.predict(queries), model.network.predict_pixels(queries, True, Feedback())
        for answer in answers:
            assert answer.labels is None or set(answer.labels.tolist()) <= set(range(-1, len(model.classes)))
            assert answer.values is None or answer.values.shape == (len(queries), len(model.network.value_names))
        assert answers[0].probabilities is None or np.isfinite(answers[0].probabilities).all()


def test_a_class_may_gain_and_rename_fields_without_a_change_to_its_record():
    @dataclass
    class Later:
        predictor: int
        added: float = 0.5

    record = Record(Later, {"feature": "predictor"}, feature=int)
    assert encode(Later(3, 9.0), record, None) == {"feature": 3}
    assert decode({"feature": 3}, record, None) == Later(3)


def test_every_kind_of_network_has_a_model_of_the_present_version():
    assert {path.stem for path in MODELS if path.parent.name == f"v{VERSION}"} >= set(KINDS)
