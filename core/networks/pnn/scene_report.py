"""What the log and the report say of the surroundings, the thin classes, the condensing and the priors."""

from __future__ import annotations

from ...data import Samples
from ...report.accuracy import class_cells
from ...report.page import ReportTable, Section, percent
from ...runtime import listing, tr
from .network import PNNNetwork


def scene_findings(network: PNNNetwork, samples: Samples) -> list[str]:
    findings = []
    if network.context:
        findings.append(tr("Held-out samples show that a pixel's surroundings help, so they set its priors."))
    elif samples.vicinity and samples.vicinity.outlook:
        findings.append(tr("Held-out samples do not show that the surroundings help, so each pixel stands alone."))
    if network.thin:
        names = listing(samples.classes.titles[label] for label in network.thin)
        findings.append(tr("The median filter spares the lines of these thin classes: {names}.", names=names))
    if network.condensed:
        condensed = tr(
            "The {samples} samples were condensed into {kernels} kernels, which give nearly the same answers sooner.",
            samples=len(network.labels),
            kernels=len(network.condensed.centres),
        )
        findings.append(condensed)
    return findings


def scene_section(network: PNNNetwork, samples: Samples) -> Section:
    header = [tr("Class"), tr("Share of the samples"), tr("Prior of a pixel alone") if network.context else tr("Prior")]
    columns = zip(class_cells(samples.classes), samples.class_sizes / len(samples), network.priors)
    table = ReportTable(header, [[cell, *map(percent, shares)] for cell, *shares in columns])
    return Section(
        tr("Priors and surroundings") if samples.vicinity else tr("Priors"), [*scene_findings(network, samples), table]
    )
