"""The Django project, and the wiring between the game, generation and analysis."""
