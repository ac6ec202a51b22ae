"""The "who am I?" session: proof of what reaches the model."""
