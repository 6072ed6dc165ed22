"""What a user is waiting for."""
