"""From a trained model to a shortlist with reasons and evidence. Light to import: no JAX."""
