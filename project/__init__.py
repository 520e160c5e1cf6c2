"""An author's folder: settings, the files that ship, building, packing and installing."""
