"""Trains the classifier that tells advice and topics from assertions."""
