"""The first step of a job: check the spec against the file, and select the sensitive rules."""
