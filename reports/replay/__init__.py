"""A recording as a scene graph with keyframes, which the page and the GLB both write out."""
