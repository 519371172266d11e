"""Similarities between miRNAs and between diseases, as pure array functions."""
