"""The game: its rules, its records, and the pages and API that players use."""
