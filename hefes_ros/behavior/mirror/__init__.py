"""Makes the face follow a tracked one."""
