"""The researcher's pages. Slow work goes to a worker, so that the web process stays light."""
