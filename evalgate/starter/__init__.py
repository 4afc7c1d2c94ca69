"""What `evalgate init` writes."""
