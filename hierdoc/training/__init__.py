"""Training: data, the loop, calibration and export."""
