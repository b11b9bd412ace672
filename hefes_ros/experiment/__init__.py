"""Studies: protocols, schedules, the conduct of trials, results and reports."""
