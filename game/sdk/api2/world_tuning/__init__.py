"""The fields and limits of `sdk.world.set_tuning`."""
