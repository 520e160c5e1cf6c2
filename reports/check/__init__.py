"""The results of `check`, in each of its formats."""
