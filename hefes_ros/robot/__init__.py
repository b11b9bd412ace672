"""A servo head: its calibration, its safety layer and its boards."""
