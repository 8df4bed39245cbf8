"""From a table of guesses to a posterior, a figure and a report."""
