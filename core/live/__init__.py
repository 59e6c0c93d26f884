"""Live labelling: a preview of the map that follows the labels and the view."""
