"""Reading a model as people download it: any common format, with its usual faults forgiven."""
