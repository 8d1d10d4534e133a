"""Dominion's `expert`: fitted buying plans, a pilot for the cards, and a light model of the rules to search in."""
