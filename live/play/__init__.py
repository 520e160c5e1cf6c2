"""`skatemod play`: the simulator in real time, shown and controlled in a browser."""
