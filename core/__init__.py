"""What every app shares. It imports none of them."""
