"""The physics interface on pybullet: a second opinion on what Rapier finds."""
