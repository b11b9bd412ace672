"""Errors, files and settings: what every other package needs and none owns."""
