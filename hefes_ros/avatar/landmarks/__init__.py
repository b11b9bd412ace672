"""H-Anim's facial landmarks and regions on the built-in heads, and a face's motion rebuilt from them."""
