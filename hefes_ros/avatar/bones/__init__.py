"""Poses of facial bones: made, fitted, and carried between avatars as blendshapes."""
