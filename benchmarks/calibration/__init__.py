"""How often the trend statistics are wrong, on corpora whose truth is known. See docs/calibration.md."""
