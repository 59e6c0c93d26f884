"""The legend that pairs of classes make."""

from dataclasses import replace

import numpy as np
import pytest

from pnn_classifier.core.data import Classes
from pnn_classifier.core.raster.classmap import Legend
from pnn_classifier.core.raster.merging import read_merger
from pnn_classifier.core.runtime import Feedback, InputError

NAMES, COLOURS = ("bog", "oak", "pine", "water"), ("#000001", "#000002", "#000003", "#000004")
LEGEND = replace(Legend.of(Classes(NAMES, (1, 2, 3, 4), NAMES, COLOURS)), digest="abc", network="pnn")


@pytest.mark.parametrize(
    ("pairs", "codes", "names", "colours"),
    [
        ("", [1, 2, 3, 4], "bog oak pine water", "1234"),
        ("pine,oak", [1, 2, 2, 4], "bog oak water", "124"),
        ("PINE = 2; oak = oak", [1, 2, 2, 4], "bog oak water", "124"),
        ("pine:forest,oak:Forest", [1, 3, 3, 4], "bog forest water", "134"),
        ("bog=wet,open; 4=wet,open", [1, 2, 3, 1], "wet,open oak pine", "123"),
        ("oak=pine; pine=oak", [1, 3, 2, 4], "bog oak pine water", "1234"),
        ("bog=oak; oak=pine", [2, 3, 3, 4], "oak pine water", "234"),
        ("bog=30; oak=10; pine=10,0", [30, 10, 10, 4], "water 10 30", "421"),
        ("bog=unclassified", [254, 2, 3, 4], "oak pine water", "234"),
    ],
)
def test_pairs_give_codes_names_and_colours(pairs, codes, names, colours):
    merger = read_merger(pairs, LEGEND, Feedback())
    classes = merger.legend.classes
    assert merger.legend.codes[merger(np.arange(6, dtype=np.uint8))].tolist() == [*codes, 254, 255]
    assert " ".join(classes.titles) == names and "".join(colour[-1] for colour in classes.colours) == colours
    assert replace(merger.legend, classes=LEGEND.classes) == LEGEND


def test_a_new_class_whose_place_is_taken_gets_another_and_a_chain_is_noted():
    merger = read_merger("bog=oak; oak=forest; pine=5", LEGEND, feedback := Feedback())
    classes = merger.legend.classes
    assert dict(zip(classes.names, classes.codes)) == {"oak": 2, "water": 4, "5": 5, "forest": 6}
    assert len(set(classes.colours)) == 4
    [note] = feedback.notes
    assert "'oak' takes in other classes, and its own pixels go to 'forest'" in note


def test_bare_codes_get_the_customary_colours_of_their_new_names():
    bare = Legend.of(Classes(("1", "2", "3"), (1, 2, 3)))
    merged = read_merger("1=town; 2=other; 3=water", bare, Feedback()).legend
    assert merged.colours == Legend.of(Classes(("town", "other", "water"), (1, 2, 3))).colours != bare.colours


@pytest.mark.parametrize(("code", "dtype"), [(254, "uint16"), (255, "uint16"), (311, "uint16"), (-1, "int16")])
def test_a_new_code_is_never_that_of_no_data(code, dtype):
    merger = read_merger(f"bog={code}", LEGEND, Feedback())
    codes = merger.legend.codes[merger(np.arange(6, dtype=np.uint8))]
    assert codes[0] == code and len(set(codes)) == 6 and codes.dtype == dtype and merger.legend.digest == "abc"


@pytest.mark.parametrize(
    ("pairs", "message"),
    [
        ("birch,forest", "no class 'birch'. The classes are 'bog', 'oak'"),
        ("oak,forest,2,wood", "names '2' twice"),
        ("oak,forest,pine", "needs pairs"),
        ("bog, oak, pine = land", "needs pairs"),
        ("oak=9999999999", "too large"),
        ([cell for name in NAMES for cell in (name, "unclassified")], "no class in the map"),
    ],
)
def test_what_cannot_be_meant_is_refused(pairs, message):
    with pytest.raises(InputError, match=message):
        read_merger(pairs, LEGEND, Feedback())
