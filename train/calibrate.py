"""Fits the ranks to handicap stones, with `kosumi match`. Run it again when the network changes.

Each rank gives four stones to the one four below. Where it wins more or less than half, the ranks
between them are moved closer together or further apart. One rank stays where it is.
"""

import argparse
import json
import math
import os
import shlex
import subprocess
from pathlib import Path

import numpy as np

from saving import save_whole

HANDICAP = 4
# What one stone adds to the logit of a win. It only sets how fast the fit converges.
LOGIT_PER_STONE = 0.55


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("ladder", type=Path, help="src/engine/rank/ladder.json, which is rewritten")
    add(
        "folder",
        type=Path,
        help="for this round's matches, which resume; take a new one each round",
    )
    add("--kosumi", default="kosumi", help="the program")
    add("--games", type=int, default=60, help="for each pair of ranks")
    add("--parallel", type=int, default=1)
    add("--weakest", type=int, default=-25, help="in stones above 1 dan")
    add("--strongest", type=int, default=2)
    add("--anchor", type=float, default=-8, help="the rank that stays")
    add("--shift", type=float, default=0, help="stones that it is stronger than it should be")
    add("--measure", action="store_true", help="only print the results")
    return parser.parse_args()


def rank_name(stones: int) -> str:
    return f"{-stones}k" if stones < 0 else f"{stones + 1}d"


def give_stones(arguments: argparse.Namespace, white: int, black: int) -> float:
    """How many stones more than the handicap lie between two ranks."""
    names = rank_name(white), rank_name(black)
    command = [
        arguments.kosumi,
        "match",
        "--size=19",
        f"--handicap={HANDICAP}",
        "--json",
        "--quiet",
    ]
    command += [f"--games={arguments.games}", f"--parallel={arguments.parallel}"]
    command += [f"--output={arguments.folder / '-'.join(names)}"]
    command += [shlex.join([arguments.kosumi, "--rank", name]) for name in names]
    environment = os.environ | {"KOSUMI_LADDER": str(arguments.ladder)}
    report = json.loads(subprocess.check_output(command, env=environment))
    rate, games = report["win_rate"], report["games"]
    interval = f"{rate['low']:.0%} to {rate['high']:.0%}"
    print(f"{names[0]} against {names[1]}: {rate['value']:.0%} of {games} ({interval})", flush=True)
    wins = rate["value"] * games
    return math.log((wins + 1) / (games - wins + 1)) / LOGIT_PER_STONE


def main() -> None:
    arguments = parse_arguments()
    ranks = [*range(arguments.weakest, arguments.strongest, HANDICAP), arguments.strongest]
    surpluses = [give_stones(arguments, rank, rank - HANDICAP) for rank in ranks[1:]]
    if arguments.measure:
        return
    errors = np.zeros(len(ranks))
    for index, surplus in enumerate(surpluses, start=1):
        of_black = np.interp(ranks[index] - HANDICAP, ranks, errors)
        # The ranks must stay in order.
        lowest = errors[index - 1] - 0.75 * (ranks[index] - ranks[index - 1])
        errors[index] = max(of_black + surplus, lowest)
    errors += arguments.shift - np.interp(arguments.anchor, ranks, errors)
    manners = json.loads(arguments.ladder.read_text())
    for manner in manners:
        error = float(np.interp(manner["stones"], ranks, errors))
        manner["stones"] = round(manner["stones"] + error, 1)
    text = "[\n" + ",\n".join(f"  {json.dumps(manner)}" for manner in manners) + "\n]\n"
    save_whole(arguments.ladder, lambda file: file.write(text.encode()))
    print(text, end="")


if __name__ == "__main__":
    main()
