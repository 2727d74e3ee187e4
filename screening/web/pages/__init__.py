"""What every page shares: form rendering, navigation and the front door."""
