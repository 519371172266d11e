"""What a config can ask for: evaluate, sweep or predict. Each fills a run folder."""
