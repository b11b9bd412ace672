"""The Emotional Cartesian Space: a pose for every point of valence, arousal and dominance."""
