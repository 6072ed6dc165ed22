"""The forms that browsers have sent, so that none acts twice."""
