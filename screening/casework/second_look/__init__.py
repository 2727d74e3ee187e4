"""The second look: asking teachers and parents for more, and what their answers establish."""
