"""What every part of the simulator shares: commands, the journal, input, `Host` and `System`."""
