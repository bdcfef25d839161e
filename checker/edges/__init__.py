"""Edge cases: situations in which rules meet, found by playing and by switching each rule off."""
