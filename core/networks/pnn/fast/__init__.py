"""The network's answers for millions of pixels, sooner than the formula gives them.

Why it is exact: no step here estimates anything. Each puts a pixel's class sums between a lower and
an upper bound, rounding included, and answers only where the bounds leave one answer. The other
pixels go on to a costlier step with tighter bounds, and at last to the formula itself. The steps are
`tangents`, `rings`, `nearest` and `full`; `ledger` judges their bounds, and `cascade` puts them in order.
"""
