"""Fits the ranks to handicap stones, with `kosumi match`. Run it again when the network changes.

In a round, each rank gives four stones to the one four below. The calibration is then fitted to
all rounds so far, and the next round plays with it. One rank stays where it is.
"""

import argparse
import json
import os
import shlex
import subprocess
from pathlib import Path

import numpy as np

from calibration_fit import HANDICAP, Match, fit
from failures import run_reporting_failures
from saving import save_whole

Calibration = list[dict[str, float]]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("calibration", type=Path, help="src/engine/rank/calibration.json, which is rewritten")
    add("rounds", type=Path, nargs="+", help="a folder for each round's matches, which resume")
    add("--kosumi", default="kosumi", help="the program")
    add("--games", type=int, default=60, help="for each pair of ranks")
    add("--parallel", type=int, default=1)
    add("--weakest", type=int, default=-25, help="in stones above 1 dan")
    add("--strongest", type=int, default=2)
    add("--anchor", type=float, default=-8, help="the rank that stays")
    add("--shift", type=float, default=0, help="stones that it is stronger than it should be")
    add("--measure", action="store_true", help="the last round only prints its results")
    return parser.parse_args()


def rank_name(stones: int) -> str:
    return f"{-stones}k" if stones < 0 else f"{stones + 1}d"


def save(path: Path, calibration: Calibration) -> None:
    text = "[\n" + ",\n".join(f"  {json.dumps(manner)}" for manner in calibration) + "\n]\n"
    save_whole(path, lambda file: file.write(text.encode()))


def give_stones(arguments: argparse.Namespace, calibration: Path, white: int) -> tuple[float, int]:
    """White's wins, and the games. The match is kept beside the calibration."""
    names = rank_name(white), rank_name(white - HANDICAP)
    command = [arguments.kosumi, "match", "--size=19", f"--handicap={HANDICAP}", "--json"]
    command += [f"--games={arguments.games}", f"--parallel={arguments.parallel}", "--quiet"]
    command += [f"--output={calibration.with_name('-'.join(names))}"]
    command += [shlex.join([arguments.kosumi, "--rank", name]) for name in names]
    environment = os.environ | {"KOSUMI_LADDER": str(calibration)}
    report = json.loads(subprocess.check_output(command, env=environment))
    rate, games = report["win_rate"], report["games"]
    interval = f"{rate['low']:.0%} to {rate['high']:.0%}"
    print(f"{names[0]} against {names[1]}: {rate['value']:.0%} of {games} ({interval})", flush=True)
    return rate["value"] * games, games


def manners(calibration: Calibration) -> Calibration:
    return [manner | {"stones": 0} for manner in calibration]


def main() -> None:
    arguments = parse_arguments()
    ranks = [*range(arguments.weakest, arguments.strongest, HANDICAP), arguments.strongest]
    calibration, matches = json.loads(arguments.calibration.read_text()), []
    for folder in arguments.rounds:
        played = folder / "ladder.json"
        if not played.exists():
            folder.mkdir(parents=True, exist_ok=True)
            save(played, calibration)
        as_played = json.loads(played.read_text())
        if manners(as_played) != manners(calibration):
            raise ValueError(f"{folder} was played with other manners than {arguments.calibration}")
        rows = np.array([manner["stones"] for manner in as_played])
        for white in ranks[1:]:
            matches.append(Match(rows, white, *give_stones(arguments, played, white)))
        if arguments.measure and folder == arguments.rounds[-1]:
            break
        for manner, stones in zip(calibration, fit(matches, arguments.anchor), strict=True):
            manner["stones"] = round(float(stones + arguments.shift), 1)
    save(arguments.calibration, calibration)
    print(arguments.calibration.read_text(), end="")


if __name__ == "__main__":
    run_reporting_failures(main)
