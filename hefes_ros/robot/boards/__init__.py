"""Each board's protocol: bytes in and bytes out, with no port and no clock."""
