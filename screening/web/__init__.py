"""Pages: views, URLs, forms and presenters, in a folder for each area."""
