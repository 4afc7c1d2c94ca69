"""From a tree of files to a validated Snapshot."""
