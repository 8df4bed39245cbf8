"""From verse to generated snippets: corpora, phonology, networks, training and sampling."""
