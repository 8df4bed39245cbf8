"""From lyrics as people have them to a corpus: read, clean, drop repeats, split, count."""
