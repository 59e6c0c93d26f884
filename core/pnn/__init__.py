"""The probabilistic neural network: its formula, the choice of widths, and fast labelling."""
