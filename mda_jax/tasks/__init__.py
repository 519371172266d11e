"""What a config's `task` can ask for. Each fills a run folder."""
