"""The output folder: trajectories, journals, `results.csv` and what has been spent."""
