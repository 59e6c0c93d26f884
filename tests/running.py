"""Running algorithms in real QGIS, and reading their tables."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from qgis.core import (
    QgsApplication,
    QgsProcessingAlgRunnerTask,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProject,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QEventLoop, QTimer, QVariant


class Log(QgsProcessingFeedback):
    """Keeps what an algorithm tells its user in `text`, and its progress in `steps`."""

    def __init__(self):
        super().__init__()
        self.text, self.steps = "", []
        self.progressChanged.connect(self.steps.append)

    def pushInfo(self, line):
        self.text += line + "\n"

    pushWarning = pushInfo

    def reportError(self, line, fatalError=False):
        self.pushInfo(line)


def run(name, log=None, **parameters):
    """The results of `pnn:<name>`. Paths may be `Path`s. A failure raises QgsProcessingException."""
    algorithm = QgsApplication.processingRegistry().createAlgorithmById(f"pnn:{name}")
    assert parameters.keys() <= {definition.name() for definition in algorithm.parameterDefinitions()}
    parameters, log, context = plain(parameters), log or Log(), QgsProcessingContext()
    context.setProject(QgsProject.instance())
    accepted, message = algorithm.checkParameterValues(parameters, context)
    if not accepted:
        raise QgsProcessingException(message)
    results, done = algorithm.run(parameters, context, log)
    if not done:
        raise QgsProcessingException(log.text)
    assert "Traceback" not in log.text
    return results


def refusal(name, **parameters):
    """The log of a run that must end with a message, not with a traceback."""
    with pytest.raises(QgsProcessingException) as failure:
        run(name, **parameters)
    assert "Traceback" not in str(failure.value)
    return str(failure.value)


def plain(value):
    if isinstance(value, dict):
        return {name: plain(item) for name, item in value.items()}
    return (
        [plain(item) for item in value] if isinstance(value, list) else str(value) if isinstance(value, Path) else value
    )


def new_profile(folder, language="en"):
    """The folder of a QGIS profile in which the plugin is enabled."""
    profile = folder / "profiles" / "default"
    (profile / "QGIS").mkdir(parents=True)
    settings = f"[PythonPlugins]\npnn_classifier=true\n[locale]\noverrideFlag=true\nuserLocale={language}\n"
    (profile / "QGIS" / "QGIS3.ini").write_text(settings)
    return profile


def qgis_process(algorithm, env=None, **parameters):
    """The results of a run in a process of its own."""
    pairs = [(name, item) for name, value in parameters.items() for item in np.atleast_1d(value).tolist()]
    command = ["qgis_process", "--json", "run", str(algorithm), "--", *(f"{name}={item}" for name, item in pairs)]
    done = subprocess.run(command, capture_output=True, text=True, env=env)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["results"]


def read_table(path):
    """The columns of any table or layer by name, with None for NULL."""
    layer = QgsVectorLayer(str(path))
    rows = [feature.attributes() for feature in layer.getFeatures()]
    return {
        name: [None if isinstance(row[place], QVariant) else row[place] for row in rows]
        for place, name in enumerate(layer.fields().names())
    }


def in_background(*runs):
    """Start each (algorithm, parameters) as a task, all at once. Gives each one's results and context."""
    loop, finished, kept = QEventLoop(), {}, []
    for number, (name, parameters) in enumerate(runs):
        context, log = QgsProcessingContext(), Log()
        context.setProject(QgsProject.instance())
        algorithm = QgsApplication.processingRegistry().algorithmById(f"pnn:{name}")
        task = QgsProcessingAlgRunnerTask(algorithm, plain(parameters), context, log)
        task.executed.connect(lambda done, results, number=number: finished.update({number: done and results}))
        task.executed.connect(lambda *_: len(finished) == len(runs) and loop.quit())
        kept.append((task, context, log))
    for task, _, _ in kept:
        QgsApplication.taskManager().addTask(task)
    QTimer.singleShot(120_000, loop.quit)
    loop.exec()
    assert all(finished.get(number) for number in range(len(runs))), [log.text for _, _, log in kept]
    return [(finished[number], context) for number, (_, context, _) in enumerate(kept)]
