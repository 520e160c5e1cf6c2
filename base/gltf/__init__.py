"""glTF: its schema and container, decoding it to a scene, and building and writing scenes."""
