- id: skatemod-check
  name: skatemod check
  description: Report everything that the game would refuse in a mod.
  entry: skatemod check
  args: [--strict]
  language: python
  # Deleting a model breaks a mod too, and pre-commit lists no deleted files.
  pass_filenames: false
  always_run: true
