"""What one web process has done since it started, for Prometheus."""

from prometheus_client import Counter, Gauge, Histogram

REPLIES = Counter("barsorbots_replies", "Replies to players' actions", ["status"])
SOCKETS = Gauge("barsorbots_sockets", "Open WebSockets")
BATCH_SECONDS = Histogram(
    "barsorbots_batch_seconds", "The time to play and commit a batch of moves"
)
