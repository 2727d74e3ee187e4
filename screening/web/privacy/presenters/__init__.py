"""The whole record as a document for a parent, in the language that is active."""
