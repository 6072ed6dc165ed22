"""What an admin sees and does: the service's health, and moderation."""
