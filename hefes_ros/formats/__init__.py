"""Other programs' files, a module to each format."""
