"""The writer page's requests through a warm worker, and what they cost a player meanwhile.

    python -m benchmarks.writer CORPUS.json [--weights phoneme.safetensors]

The prompts are the corpus's held-out verses. Requests are spaced to stay under the rate limit.
"""

import argparse
import shutil
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.play import time_play
from generation.corpus import Corpus
from generation.next_line.evaluation import prompts_in
from tests.end_to_end import servers
from tests.end_to_end.players import WebPlayer

REQUESTS, SECONDS_APART = 20, 1.5


def seconds_for(player: WebPlayer, what: str, **question: Any) -> float | None:
    """None if it was refused, as a verse in another language is."""
    started = time.perf_counter()
    reply = player.http.post(f"/write/{what}", json=question)
    return time.perf_counter() - started if reply.is_success else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--weights", type=Path, help="default: the shipped ones")
    options = parser.parse_args()
    prompts = prompts_in(Corpus.load(options.corpus).test, seed=1)[:REQUESTS]
    texts = ["\n".join(prompt.lines[-32:]) for prompt in prompts]
    with tempfile.TemporaryDirectory() as folder:
        if options.weights:
            (own := Path(folder, "weights", "starter")).mkdir(parents=True)
            shutil.copy(options.weights, own / "phoneme.safetensors")
        with servers.site({"BARSORBOTS_DATA": folder}) as site:
            writer = WebPlayer(site)
            print(f"The first, cold: {seconds_for(writer, 'suggestions', text=texts[0]):.1f} s")
            for label, what in (("Colouring", "marks"), ("Five", ""), ("Five, rhymed", "")):
                times = []
                for text, prompt in zip(texts, prompts, strict=True):
                    rhyme = prompt.last_words[-1] if label.endswith("rhymed") else ""
                    times.append(seconds_for(writer, what or "suggestions", text=text, rhyme=rhyme))
                    time.sleep(0.1 if what else SECONDS_APART)
                done = list(filter(None, times))
                print(
                    f"{label}: median {median(done):.2f} s, most {max(done):.2f} s of {len(done)}"
                )
            print("A player alone:")
            time_play(site)
            print("A player, while the worker is busy:")
            with ThreadPoolExecutor(15) as pool:
                for text in texts[:15]:
                    pool.submit(seconds_for, writer, "suggestions", text=text)
                time_play(site)


if __name__ == "__main__":
    main()
