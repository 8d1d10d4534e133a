"""What each decision cost, and what a result owes to luck. It calls no model."""
