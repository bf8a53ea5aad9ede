"""Where a command's work is done: in its own process or, with --url, by a service."""
