"""Find what in a store needs a decision, and carry the decision out."""
