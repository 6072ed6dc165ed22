"""The house bots. Each file is loaded as an upload would be."""
