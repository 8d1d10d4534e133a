"""DSGBench's own files. All that is particular to one of its games stands in `dialect.yaml`."""
