"""The shipped games and the stock rules: data only."""
