"""A folder for each network, with its settings, network, trainer and report sections."""
