"""The manual and the reference of the JSON routes, as pages."""
