"""Reading other memory systems: repository -> findings with evidence -> matrix."""
