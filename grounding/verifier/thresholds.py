"""Every number that steers a verdict, with its reason."""
