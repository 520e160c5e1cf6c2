"""The viewer, and the HTML report: one page that needs nothing else."""
