"""The pages on which admins keep schools, classes and students."""
