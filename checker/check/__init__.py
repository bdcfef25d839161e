"""Consistency: where the rules contradict each other or say nothing."""
