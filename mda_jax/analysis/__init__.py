"""From a trained model to a shortlist with reasons and evidence. Answering a question imports no JAX."""
