"""Read what a model's authors wrote, and merge a generated card into their file."""
