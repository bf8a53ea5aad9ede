"""Writing releases to their recipients' destinations."""
