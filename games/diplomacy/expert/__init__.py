"""The expert: it judges characters from conduct, and searches sets of orders."""
