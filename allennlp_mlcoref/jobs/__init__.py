"""Resolving many inputs into one output. No torch: the predictor is handed in."""
