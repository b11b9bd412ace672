"""The face's channels, and the ways to name them."""
