"""Turns an upstream's reply into what the agent gets."""
