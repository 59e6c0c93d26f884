"""The groups of parameters that several algorithms have. Saved models store their names, so these are fixed."""

from __future__ import annotations

from qgis.core import (
    QgsProcessing,
    QgsProcessingOutputNumber,
    QgsProcessingParameterBand,
    QgsProcessingParameterCrs,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterFile,
    QgsProcessingParameterMultipleLayers,
)

from ...core import limits
from ...core.i18n import tr
from ...core.settings import FilterKind, Priors, ScalingRule, SceneMatch, SigmaRule, Validation
from . import parameters as p
from .parameters import Definition, advanced, explained


def samples(for_map: bool = False, class_optional: bool = False) -> list[Definition]:
    """`for_map`: the raster is required, and fields are the exception."""
    fields = explained(
        p.field("FIELDS", tr("Fields to classify by"), "SAMPLES", several=True),
        tr("Numeric columns, such as measurements or abundances, used instead of the bands or beside them."),
    )
    return [
        p.raster(
            "INPUT", tr("Raster") if for_map else tr("Raster, unless the features are fields"), optional=not for_map
        ),
        explained(
            p.layer("SAMPLES", tr("Labelled samples")),
            tr("Points, polygons, lines or a table, in any CRS. Label each class in several separate places."),
        ),
        explained(
            p.field("CLASS_FIELD", tr("Class field"), "SAMPLES", class_optional), tr("Class names or whole numbers.")
        ),
        *(advanced(fields) if for_map else [fields]),
        *advanced(
            QgsProcessingParameterBand("BANDS", tr("Bands (all if none is chosen)"), None, "INPUT", True, True),
            *more_rasters(),
            *coordinates("SAMPLES"),
            text_encoding(),
            explained(
                p.field("GROUP_FIELD", tr("Group field"), "SAMPLES"),
                tr("Samples with the same value, such as a site, are held out together in the check."),
            ),
            p.switch("KEEP_CASE", tr("Labels that differ in letter case are different classes")),
            p.integer("MAX_SAMPLES", tr("Most samples per class (0 for all)"), 1000),
            seed(),
        ),
    ]


def more_rasters() -> list[Definition]:
    return [
        explained(
            QgsProcessingParameterMultipleLayers(
                "EXTRA_RASTERS", tr("Further rasters"), QgsProcessing.SourceType.TypeRaster, optional=True
            ),
            tr(
                "Another season, a DEM, or one file per band. They are brought onto the first raster's grid: "
                "finer measurements as means, all else by nearest neighbour."
            ),
        ),
        explained(
            p.number("NODATA", tr("No-data value")),
            tr(
                "A value that means no data, besides those that the rasters declare. If it is not set, fill is found "
                "from what lies along each raster's edge. A model remembers it."
            ),
        ),
    ]


def coordinates(parent: str) -> list[Definition]:
    return [
        explained(
            p.field("X_FIELD", tr("X field"), parent),
            tr("For a table of coordinates. Columns that are named as coordinates are found without it."),
        ),
        p.field("Y_FIELD", tr("Y field"), parent),
        explained(
            QgsProcessingParameterCrs("XY_CRS", tr("CRS of the X and Y fields"), optional=True),
            tr("If it is not set, longitude and latitude are WGS 84, and other coordinates are in the raster's CRS."),
        ),
    ]


def text_encoding() -> Definition:
    return explained(
        p.text("TEXT_ENCODING", tr("Encoding of the table's text")),
        tr("Such as windows-1251, for a file that is given by its path. A layer of the project has its own."),
    )


def seed() -> Definition:
    return p.integer("SEED", tr("Random seed"), 0)


def scaling_and_priors() -> list[Definition]:
    return advanced(
        p.choice("SCALING", tr("Scaling"), ScalingRule),
        explained(
            p.pairs("LIMITS", tr("Fixed limits"), [tr("Low"), tr("High")]),
            tr("One pair for all features, or one for each: 50,90,0,200."),
        ),
        explained(
            p.choice("PRIORS", tr("Priors"), Priors),
            tr("Choose proportional priors only if the samples are as common as their classes are."),
        ),
        explained(
            p.pairs("CLASS_PRIORS", tr("Given priors"), [tr("Class"), tr("Prior")]),
            tr("A prior for every class: forest,0.7,water,0.3."),
        ),
    )


def pnn() -> list[Definition]:
    return [
        *advanced(
            p.choice("SIGMA_RULE", tr("Rule for σ, the width of the kernel"), SigmaRule),
            explained(
                p.number("SIGMA", tr("Given σ"), minValue=0),
                tr("In scaled units. If it is set, it wins over the rule."),
            ),
        ),
        *scaling_and_priors(),
    ]


def check(default: Validation = Validation.LEAVE_ONE_OUT) -> list[Definition]:
    return advanced(
        explained(
            p.choice("VALIDATION", tr("Check"), Validation, default),
            tr(
                "Where samples lie in clusters, leave-one-out and k-fold keep the held-out ones as far from the "
                "rest as the raster's pixels are."
            ),
        ),
        explained(
            p.number("BUFFER", tr("Buffer, in metres"), 0, minValue=0),
            tr("For the check with a buffer: no sample this near may vouch for a held-out one."),
        ),
        p.integer("FOLDS", tr("Folds of the k-fold check"), 5, 2, 1000),
        p.integer("DRAWS", tr("Draws of the resampling check"), 30, 1, 1000),
        p.integer("DRAW_SIZE", tr("Observations in each draw"), 50, 3, limits.SAMPLES),
        explained(
            p.switch("ORDERED", tr("The classes are ordered grades")),
            tr("Also report the errors of two or more grades. The order is that of the class codes."),
        ),
    )


def model() -> Definition:
    return QgsProcessingParameterFile("MODEL", tr("Model"), fileFilter=tr("PNN Classifier models (*.pnn)"))


def match_scene() -> Definition:
    """Optional, or QGIS 3.22 would refuse the saved models that do not set it."""
    return explained(
        p.choice("MATCH_SCENE", tr("Correct a shift against the training scene"), SceneMatch, optional=True),
        tr("Such as haze, other light, or the offset of 1000 in newer Sentinel-2 products. The log gives the shift."),
    )


def check_scale() -> Definition:
    return p.switch("CHECK_SCALE", tr("Stop if the input is on quite another scale than the samples"), True)


def smoothing() -> list[Definition]:
    return [
        explained(
            p.choice("FILTER", tr("Filter"), FilterKind),
            tr(
                "The median gives a pixel the class that holds more than half of its window, if one does. "
                "The median of the codes is the published filter, and depends on how the classes are numbered."
            ),
        ),
        p.integer("FILTER_SIZE", tr("Filter size, in pixels (odd)"), 3, 1, limits.FILTER_SIZE),
    ]


def mask() -> Definition:
    return QgsProcessingParameterFeatureSource(
        "MASK", tr("Only inside these polygons"), [QgsProcessing.SourceType.TypeVectorPolygon], optional=True
    )


def rejection() -> list[Definition]:
    return [
        p.number("MIN_CONFIDENCE", tr("Leave unclassified below this confidence (0 to 1)"), 0, minValue=0, maxValue=1),
        explained(
            p.switch("REJECT_NOVEL", tr("Leave unclassified what is unlike all samples")),
            tr("That is a novelty above 1, as of a cloud that was never labelled."),
        ),
    ]


def mapping() -> list[Definition]:
    return [*advanced(*smoothing(), mask(), *rejection()), p.raster_output("OUTPUT", tr("Class map"), optional=False)]


def uncertainty() -> list[Definition]:
    """A dialog shows every output, advanced or not, so these come last."""
    return advanced(
        explained(
            p.raster_output("OUTPUT_CONFIDENCE", tr("Confidence")),
            tr("The probability of the winning class, before the filter."),
        ),
        explained(
            p.raster_output("OUTPUT_PROBABILITIES", tr("Probabilities")),
            tr("A band for each class, before the filter."),
        ),
        explained(
            p.raster_output("OUTPUT_NOVELTY", tr("Novelty")),
            tr("How unlike all samples a pixel is. Of the held-out samples, 99 % are at or below 1."),
        ),
    )


def report() -> Definition:
    return p.file_output("OUTPUT_REPORT", tr("Report"), tr("HTML files (*.html)"))


def model_output(by_default: bool = True) -> Definition:
    return p.file_output("OUTPUT_MODEL", tr("Model"), tr("PNN Classifier models (*.pnn)"), by_default)


def results() -> list[Definition]:
    """Of every trainer. `model_output` is apart, since the check alone has none."""
    return [
        report(),
        *advanced(
            explained(
                p.switch("SENSITIVITY", tr("Rank the features in the report (sensitivity table)")),
                tr("How much the error rises without each feature. The network is trained again for each fold."),
            ),
            explained(
                p.table_output("OUTPUT_SAMPLES", tr("Checked samples")),
                tr(
                    "The samples with their held-out class and probability, styled so "
                    "that likely labelling mistakes stand out."
                ),
            ),
        ),
        *accuracy_numbers(),
    ]


def accuracy_numbers() -> list[Definition]:
    return [
        QgsProcessingOutputNumber("ACCURACY", tr("Accuracy")),
        QgsProcessingOutputNumber("KAPPA", tr("Kappa")),
        QgsProcessingOutputNumber("SAMPLE_COUNT", tr("Number of samples")),
    ]


def sigma_used() -> Definition:
    return QgsProcessingOutputNumber("SIGMA_USED", tr("σ used"))
