"""Changes to a model. Each returns a new model that shares whatever it left alone."""
