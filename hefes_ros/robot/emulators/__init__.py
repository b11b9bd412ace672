"""Emulated boards. They are written from the protocols' rules and share no code with the drivers that they test."""
