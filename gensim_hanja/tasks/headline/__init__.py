"""Headline generation: `HeadlineGenerator` and its parts."""
