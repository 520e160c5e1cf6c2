"""The boundary to a physics engine. No other folder imports one."""
