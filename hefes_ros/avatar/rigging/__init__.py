"""Makes a mesh without shapes animatable, from its MPEG-4 feature points."""
