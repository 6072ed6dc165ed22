"""Matches and duels on this machine, for the command and for `import cardhall` alike."""
