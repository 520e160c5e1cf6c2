"""The interface to the physics engines. Only `rapier/` and `bullet/` import one."""
