"""What both APIs share: mods, systems, input and the journal of a run."""
