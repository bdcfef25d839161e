"""From the outcomes to a verdict, with the rules that decide it."""
