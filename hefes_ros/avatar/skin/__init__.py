"""The physical face: muscles that pull on elastic skin. Lengths in this package are millimetres."""
