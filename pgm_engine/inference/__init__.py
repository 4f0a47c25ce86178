"""Marginals and the weight of the evidence."""
