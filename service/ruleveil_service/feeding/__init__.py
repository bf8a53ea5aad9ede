"""Running feeds: seeing what has arrived, collecting it, and taking each recipient through it."""
