"""Tables and plots of a study's results."""
