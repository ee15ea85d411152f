"""A repository's policy: its schema, how its file is read, and the plan that it compiles to."""
