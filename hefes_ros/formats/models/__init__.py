"""3D files: glTF, FBX and OBJ."""
