"""Makes a head of a model from a user's file, whatever its format."""
