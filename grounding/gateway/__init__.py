"""Serving apps that speak another protocol, with the same keys, runs and release as the REST API."""
