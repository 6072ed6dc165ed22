"""Storage, upload intake, ratings and matchmaking. Only `ladder.ratings` is public."""
