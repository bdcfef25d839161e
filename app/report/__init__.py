"""Gathers what the HTML report shows. The page itself is in templates/report."""
