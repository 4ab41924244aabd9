"""Cuts text into provisions. Every format goes through here, so one law gives one tree."""
