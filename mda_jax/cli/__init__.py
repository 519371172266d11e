"""The command line: flags, messages and progress."""
