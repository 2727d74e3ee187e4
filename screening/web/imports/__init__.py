"""The steps that every import page shares: upload, options, preview, apply."""
