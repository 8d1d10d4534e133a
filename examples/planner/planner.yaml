# octathlon play dominion --players examples/planner/planner.yaml bot --dry-run
extends: gpt-6-luna
agent: planner.py:Planner
agent_args: {every: 3}
