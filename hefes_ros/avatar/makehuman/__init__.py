"""Builds the default head from MakeHuman's CC0 data. Lengths in this package are millimetres."""
