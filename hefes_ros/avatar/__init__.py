"""The 3D face: heads, their rigs, and drawing them. Only the parts that draw or build a head import Open3D."""
