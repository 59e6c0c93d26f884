"""The land cover that a class's name speaks of, in English or Russian, with its customary colours."""

from __future__ import annotations

import re

Shades = tuple[str, ...]  # related colours, the most customary first


def _first(shade: str, shades: Shades) -> Shades:
    return shade, *(other for other in shades if other != shade)


WATER: Shades = "#2f7ed8", "#8fc6f5", "#1b2f80", "#3f5cf0", "#2a6787", "#33b1f0"
FOREST: Shades = "#2e9e4f", "#14542b", "#6cc24a", "#55782a", "#0b7a63", "#86b88a"
GRASS: Shades = "#b5e061", "#dcf0a8", "#94b82e", "#a3e39b"
SHRUB: Shades = "#8f8f24", "#c2bd6b", "#63631c"
CROPS: Shades = "#f2d43d", "#d9a514", "#fbf0a0", "#f7b967", "#b58a2e"
WETLAND: Shades = "#4fd5e0", "#3d9e9b", "#b0f0dc", "#6fb5b8"
BUILT: Shades = "#d62f3a", "#f58a80", "#7a1030", "#e0559c", "#b04a35", "#f7bcc8"
PAVED: Shades = "#8a8a8a", "#505a66", "#c2c2c2"
SOIL: Shades = "#8c5a2b", "#c49a6c", "#5c3d22", "#ecd5a5"
SAND: Shades = "#ecd5a5", "#fdf6d8", "#c49a6c"
ROCK: Shades = "#a89f94", "#6e665e", "#d6d0c8"
SNOW: Shades = "#dff0fa", "#b8c4e8", "#ffffff"
CLOUD: Shades = "#e8e4ec", "#ffffff", "#c2c2c2"
SHADOW: Shades = "#505a66", "#7d7f99"
DEAD: Shades = "#9c7a70", "#c9702e", "#6b4a52"
BURNT: Shades = "#5e2323", "#a8401c", "#6b4a52"
CLEARED: Shades = "#d9b380", "#c9702e", "#ecd5a5"

# Patterns of whole words, each of which may take an s. A stem with + takes any ending.
# What has become of a cover outweighs the cover: a dead tree is not green.
STATES = {
    "burn(t|ed)?|fire|scorched|charred|гар(ь|и|ей)|горел+|(вы|с)горев+|пожар+": BURNT,
    "dead|deadwood|dying|dieback|fallen|snag|wind(throw|fall)|damaged|defoliated|"
    "мертв+|погиб+|сухосто+|усох+|усых+|ветровал+|валеж+|поврежд+": DEAD,
    "clear(ed|ing|cut| cut)|cutover|logged|felled|deforest+|loss|harvested|(вы|с)руб+|рубк+|потер+": CLEARED,
    # A dry forest is a kind of forest.
    "(dry|dried|drained|сух(ой|ая|ое|ие)|высох+|пересох+|осуш+)(?! .*(forest|wood|лес|бор))": CLEARED,
    "shadow|тен(ь|и)": SHADOW,
    "bank|берег+": SOIL,  # of a river, which in Russian is the last noun
}
COVERS = {
    "water|waterbod(y|ies)|lake|river|stream|canal|pond|reservoir|lagoon|estuar(y|ies)|sea|ocean|flood|"
    "вод(а|ы)|водн+(?! раст)|водоем+|водоток+|водохранилищ+|озер(о|а)|рек(а|и)|пруд+|мор(е|я)|океан|мелководье": WATER,
    "forest|wood|woodland|tree|grove|taiga|rainforest|plantation|"
    "лес(а|ов)?|лесн+|лесопо+|редколесье|дерев(о|ья)|древес+|тайга|рощ(а|и)": FOREST,
    "grass|grasses|grassland|meadow|pasture|herbaceous|herb|lawn|turf|steppe|prairie|savannah?|rangeland|"
    "seagrass|green urban|low vegetation|луг(а|ов+)?|трав+|разнотравье|пастбищ+|сенокос+|степ(ь|и)|газон+": GRASS,
    "s(c?h|c)rub(land)?|bush|bushes|heath|heathland|moorland|tundra|кустар+|кусты|пустош+|тундр+": SHRUB,
    "field|crop|cropland|farmland|agricultur+|arable|cultivat+|orchard|vineyard|wheat|corn|maize|rice|soy+|barley|"
    "пол(е|я)|паш(ня|ни)|пахот+|посев+|сельхоз+|сельскохоз+|сад(ы)?|виноградник+|пшениц+|кукуруз+": CROPS,
    "wetland|bog|fen|marsh|marshes|swamp|mire|peat+|reed|mangrove|flooded|aquatic vegetation|"
    "водн+ раст+|болот+|заболоч+|торф+|тростник+": WETLAND,
    "(?<!green )urban|town|city|village|settlement|built( ?up)?|developed|building|house|roof|residential|"
    "industrial|commercial|impervious|artificial|"
    "город+|застро+|здани+|дома|крыш+|посел+|деревн+|населенн+|промышл+|промзон+": BUILT,
    "road|street|highway|pavement|asphalt|concrete|railway|parking|runway|дорог+|улиц+|асфальт+|бетон+": PAVED,
    "soil|bare|barren|bareland|sediment|mud|mudflat|fallow|quarry|riverbed|почв+|грунт|карьер+": SOIL,
    "sand|beach|beaches|dune|desert|пес(ок|ки)|пляж+|дюн+|пустын+": SAND,
    "rock|stone|scree|gravel|cliff|скал+|камн+|осып+": ROCK,
    "snow|ice|glacier|снег+|снежник+|лед|льды|ледник+": SNOW,
    "cloud|cirrus|облак+|облачн+": CLOUD,
}
# Kinds of a cover, each with its shade and its cover. A kind alone, such as "conifer", names the cover too.
KINDS = {
    "conifer+|needle+|evergreen|pine|spruce|fir|larch|"
    "(темно|светло)?хвойн+|сосн+|ел(ь|и)|елов+|ельник+|пихт+|кедр+|лиственни+|бор": _first("#14542b", FOREST),
    "broad ?lea+|deciduous|hardwood|oak|beech|birch|aspen|(широко|мелко)?лиственн(ы|о|а)+|дуб+|берез+|осин+": _first(
        "#6cc24a", FOREST
    ),
    "vegetation|растительность": FOREST,
}
# These name no cover by themselves.
TONES = {
    "deep|глубок+": _first("#1b2f80", WATER),
    "shallow|мелк+": _first("#8fc6f5", WATER),
    "mixed|смешанн+": FOREST,
}
_DENIED = re.compile(r"\b(non|not|no|не|без) \w+|\b\w+ free\b")
_AFTERTHOUGHT = re.compile(r"\(| (with|without|of|in|on|under|near|along|с|со|в|на|под|у|вдоль) ")


def customary_shades(title: str) -> Shades:
    """Empty if the title names no cover."""
    spaced = re.sub(r"(?<=[a-zа-яё])(?=[A-ZА-ЯЁ])", " ", title).casefold().replace("ё", "е")
    words = _DENIED.sub("", re.sub(r"[-_\d\s]+", " ", spaced))
    if states := _named(STATES, words):
        return states[0]
    # The last noun says what a thing is: a forest road is a road, but a forest with roads is a forest.
    for part in (_AFTERTHOUGHT.split(words)[0], words):
        covers, kinds = _named(COVERS, part)[-1:], _named(KINDS, part)
        if covers or kinds:
            cover = (covers or kinds)[0]
            return next((kind for kind in (*_named(TONES, words), *kinds) if set(kind) == set(cover)), cover)
    return ()


def _named(table: dict[str, Shades], words: str) -> list[Shades]:
    """In the order of the words."""
    found = [
        (match.start(), shades)
        for pattern, shades in table.items()
        for match in re.finditer(r"\b({})s?\b".format(pattern.replace("+", r"\w*")), words)
    ]
    return [shades for _, shades in sorted(found)]
