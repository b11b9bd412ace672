"""X3D in its XML encoding, with H-Anim: the scene, what morphs it, and its motion."""
