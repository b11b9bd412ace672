"""Facial motion capture: from markers in space to FAPs and channels."""
