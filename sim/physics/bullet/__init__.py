"""The boundary on pybullet: a second opinion on what Rapier finds."""
