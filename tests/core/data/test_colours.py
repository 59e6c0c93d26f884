"""Colours that do not mislead, and stay apart."""

import colorsys
from itertools import combinations

import numpy as np
import pytest

from pnn_classifier.core.data import UNCLASSIFIED, Classes, class_colours, rgb
from pnn_classifier.core.data.colours import new_colours
from pnn_classifier.core.data.labels import FieldLegend

NLCD = (
    "Open Water,Perennial Ice/Snow,Developed Open Space,Developed Low,Developed Medium,Developed High,Barren Land,"
    "Deciduous Forest,Evergreen Forest,Mixed Forest,Shrub/Scrub,Grassland,Pasture/Hay,Cultivated Crops,Woody Wetlands"
)


def colours_of(names, taken=()):
    return list(new_colours(tuple(names), tuple(taken)))


def look(colour):
    hue, saturation, _ = colorsys.rgb_to_hsv(*rgb(colour))
    return "other" if saturation < 0.2 or not 70 < 360 * hue < 250 else "green" if 360 * hue < 175 else "blue"


@pytest.mark.parametrize(
    ("expected", "names"),
    [
        ("blue", "water,Water1,deep_water,Permanent water bodies,lake in a forest,Озёра,водоём,мелководье"),
        ("green", "conifer,Broad-leaved forest,urban trees,dry forest,forest with roads,water meadow,ельник,лес,луга"),
        ("green", "forest (not urban),low vegetation,лиственница,лес у дороги"),
        ("other", "dead tree,DeadTree,burnt forest,fallen_dry,dry grass,dry lake,forest loss,forest road,river bank"),
        ("other", "non-forest,nonforest,treeless,not water,ice-free,no trees,не лес,без леса,сухостой,горелый лес"),
        ("other", "берег реки,лесная дорога,деревня,1,male,season,street,deep,mixed,"),
    ],
)
def test_only_water_is_blue_and_only_what_grows_is_green(expected, names):
    assert {name: look(*colours_of([name])) for name in names.split(",")} == dict.fromkeys(names.split(","), expected)


@pytest.mark.parametrize(
    ("hue", "names"),
    [
        ("green", ["conifer", "mixed forest", "broadleaf"]),
        ("green", ["хвойный лес", "смешанный лес", "лиственный лес"]),
        ("blue", ["deep water", "river", "shallow water"]),
    ],
)
def test_the_classes_of_one_cover_get_its_shades_from_dark_to_light_in_any_order(hue, names):
    colours = colours_of(names)
    assert set(map(look, colours)) == {hue} and colours == sorted(colours, key=lambda colour: sum(rgb(colour)))
    assert colours_of(names[::-1]) == colours[::-1]


def test_twenty_classes_without_names_are_neither_blue_nor_green():
    assert set(map(look, colours_of(list(map(str, range(20)))))) == {"other"}


@pytest.mark.parametrize(
    "names",
    [NLCD.split(","), [f"forest {n}" for n in range(12)], ["snow", "cloud", "road", "rock", "shadow", "burnt", "x"]],
)
def test_the_colours_of_a_legend_can_be_told_apart(names):
    colours = np.array([rgb(colour) for colour in (*colours_of(names), UNCLASSIFIED)])
    assert min(np.linalg.norm(one - other) for one, other in combinations(colours, 2)) > 30


def test_the_longest_legend_repeats_no_colour():
    assert len(set(colours_of([f"water {number}" for number in range(1000)]))) == 1000


def test_a_colour_like_one_that_is_taken_is_passed_over():
    [usual] = colours_of(["water"])
    [other] = colours_of(["water"], [usual[:-1] + "0"])
    assert other != usual and look(other) == "blue"


def test_stored_colours_stay():
    assert class_colours(Classes(("water",), (1,), colours=("#ff0000",))) == ["#ff0000"]


def test_codes_are_coloured_by_their_captions_unless_the_layer_has_a_colour():
    legend = FieldLegend([(1, "forest", ""), (2, "water", ""), (3, "lake", "#ff0000")])
    colours = legend.applied_to(Classes(("1", "2", "3"), (1, 2, 3))).colours
    assert list(colours) == [*colours_of(["forest", "water"]), "#ff0000"]
