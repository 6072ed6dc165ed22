"""The code that runs outside the walls, and treats all that a child sends as hostile."""
