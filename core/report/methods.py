"""The methods paragraph of a report, and the works that it cites."""

from __future__ import annotations

import configparser
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..runtime import tr
from .page import Bullets, Quotation, Section


@dataclass(frozen=True)
class Work:
    citation: str  # in a sentence
    reference: str


DUDAROV = Work(
    "Dudarov n.d.", "Dudarov (n.d.). Lecture on neural networks with radially symmetric functions. In Russian."
)
FILATOVA = Work(
    "Filatova & Spiridonov n.d.",
    "Filatova N. N., Spiridonov A. V. (n.d.). [Article on the neural classification of respiratory-noise spectra]. "
    "Software & Systems. In Russian.",
)
KOROSOV = Work(
    "Korosov & Marfitsyna 2026",
    "Korosov A. V., Marfitsyna N. A. (2026). Introduction to probabilistic neural networks for ecologists. "
    "Principy ekologii, no. 1. doi:10.15393/j1.art.2026.16902. In Russian.",
)
MILA = Work(
    "Milà et al. 2022",
    "Milà C., Mateu J., Pebesma E., Meyer H. (2022). Nearest neighbour distance matching leave-one-out "
    "cross-validation for map validation. Methods in Ecology and Evolution 13: 1304–1316. "
    "doi:10.1111/2041-210X.13851.",
)
OLOFSSON = Work(
    "Olofsson et al. 2014",
    "Olofsson P., Foody G. M., Herold M., Stehman S. V., Woodcock C. E., Wulder M. A. (2014). Good practices for "
    "estimating area and assessing accuracy of land change. Remote Sensing of Environment 148: 42–57. "
    "doi:10.1016/j.rse.2014.02.015.",
)
SAERENS = Work(
    "Saerens et al. 2002",
    "Saerens M., Latinne P., Decaestecker C. (2002). Adjusting the outputs of a classifier to new a priori "
    "probabilities: a simple procedure. Neural Computation 14: 21–41. doi:10.1162/089976602753284446.",
)
SHITIKOV_2002 = Work(
    "Shitikov et al. 2002",
    "Shitikov V. K., Zinchenko T. D., Golovatyuk L. V. (2002). Neural network methods for assessing surface water "
    "quality from hydrobiological indicators. Izvestiya of the Samara Scientific Centre RAS 4(2). In Russian.",
)
SHITIKOV_2003 = Work(
    "Shitikov et al. 2003",
    "Shitikov V. K., Rozenberg G. S., Zinchenko T. D. (2003). Quantitative hydroecology, chapter 8. In Russian.",
)
SPECHT = Work(
    "Specht 1990",
    "Specht D. F. (1990). Probabilistic neural networks. Neural Networks 3: 109–118. doi:10.1016/0893-6080(90)90049-Q.",
)
STEHMAN = Work(
    "Stehman 2014",
    "Stehman S. V. (2014). Estimating area and map accuracy for stratified random sampling when the strata are "
    "different from the map classes. International Journal of Remote Sensing 35: 4923–4939. "
    "doi:10.1080/01431161.2014.930207.",
)
VAPNIK = Work("Vapnik & Chervonenkis 1974", "Vapnik, Chervonenkis (1974). Theory of pattern recognition.")
ZOU = Work(
    "Zou et al. 2009",
    "Zou, Huang, Zhang (2009). A note on confidence interval estimation for a linear function of binomial "
    "proportions. Computational Statistics & Data Analysis.",
)
WORKS = (
    *(DUDAROV, FILATOVA, KOROSOV, MILA, OLOFSSON, SAERENS, SHITIKOV_2002, SHITIKOV_2003),
    *(SPECHT, STEHMAN, VAPNIK, ZOU),
)


def cite(*works: Work) -> str:
    return "; ".join(work.citation for work in works)


def methods_section(sentences: Sequence[str], host: str) -> Section:
    """With the software, which runs in the `host`, and the reference of each work that a sentence has a `cite` of."""
    software = tr("The analysis was made with PNN Classifier {version} in {host}.", version=_version(), host=host)
    paragraph = " ".join([*sentences, software])
    references = [work.reference for work in WORKS if work.citation in paragraph]
    return Section(tr("Methods"), [Quotation(paragraph), *([Bullets(references)] if references else [])])


def _version() -> str:
    metadata = configparser.ConfigParser(interpolation=None)
    metadata.read(Path(__file__).parents[2] / "metadata.txt", encoding="utf-8")
    return metadata["general"]["version"]
