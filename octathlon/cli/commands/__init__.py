"""One module per command, each with `run(args)` returning the exit status. None is imported before it is needed.

`playing` and `estimates` are no commands: they hold what those that play share.
"""
