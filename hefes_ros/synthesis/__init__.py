"""The expression library and its files."""
