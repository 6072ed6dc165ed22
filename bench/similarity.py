"""How long the search for copied code takes: python -m bench.similarity

The entries are pieces of Python's standard library, each after the starter.
"""

import os
import time
from pathlib import Path

from referee.games import get_game
from worker.queue.comparisons import ranked_pairs
from worker.runtimes.registry import starter

ENTRIES, LINES = 500, 300


def main() -> None:
    game, library = get_game("rummy"), sorted(Path(os.__file__).parent.glob("*/*.py"))
    modules = [*sorted(Path(os.__file__).parent.glob("*.py")), *library]
    blocks = (path.read_text("utf-8", "replace").split("\n\n\n") for path in modules)
    texts, text = list[str](), ""
    for block in (block for module in blocks for block in module if block.count("\n") < LINES / 2):
        if (text := f"{text}\n\n{block}").count("\n") >= LINES:
            texts.append(starter(game, "bot.py").decode() + text)
            text = ""
    texts = (texts * ENTRIES)[:ENTRIES]
    started = time.process_time()
    ranked_pairs(game, [(str(n), n) for n in range(ENTRIES)], lambda n: {"bot.py": texts[n]})
    size, seconds = sum(map(len, texts)) / ENTRIES, time.process_time() - started
    print(f"{ENTRIES} entries of {size:,.0f} characters: {seconds:.1f} s of CPU")


if __name__ == "__main__":
    main()
