"""What the plugin adds to the main window of QGIS: its menu entries, and the panel for live labelling."""

from typing import TYPE_CHECKING

from ..core.runtime.late import late_imports

if TYPE_CHECKING:
    from .panel import LivePanel
    from .sample import sample_layers
    from .workspace import Workspace
else:
    __getattr__ = late_imports(__name__)
