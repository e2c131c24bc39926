"""Drives the real KaTrain, with no window, against the program that KOSUMI names."""

import os
import shlex
import tempfile
import time
import unittest

os.environ |= {"KIVY_NO_ARGS": "1", "KIVY_LOG_MODE": "PYTHON", "KIVY_HOME": tempfile.mkdtemp()}
os.environ["KOSUMI_HOME"] = tempfile.mkdtemp()

from katrain.core import constants
from katrain.core.ai import game_report, generate_ai_move
from katrain.core.base_katrain import KaTrainBase
from katrain.core.engine import KataGoEngine
from katrain.core.game import Game, KaTrainSGF

# White's last move is a pass, and the one before is wasted in the corner.
RECORD = """(;SZ[19]KM[6.5]RU[Japanese]HA[2]AB[dp][pd];W[pp];B[dd];W[fq];B[cn];W[nc];B[qf]
;W[jd];B[qn];W[aa];B[nq];W[];B[qq])"""
# Turns a hang into a failure.
PATIENCE = 300


class Headless(KaTrainBase):
    def __init__(self):
        self.errors = []
        super().__init__(force_package_config=True)

    def update_state(self, *arguments, **options):
        pass

    def log(self, message, level=constants.OUTPUT_INFO):
        if level == constants.OUTPUT_ERROR:
            self.errors.append(message)


class AnalysedGame(unittest.TestCase):
    def analyse_with(self, changes: dict[str, object]) -> None:
        self.katrain = Headless()
        self.engine = KataGoEngine(self.katrain, self.katrain.config("engine") | changes)
        self.addCleanup(self.engine.shutdown, finish=False)
        self.game = Game(self.katrain, self.engine, move_tree=KaTrainSGF.parse_sgf(RECORD))
        self.game.redo(999)
        self.nodes = self.game.current_node.nodes_from_root
        self.wait_until(lambda: all(node.analysis_complete for node in self.nodes))

    def tearDown(self):
        self.assertEqual(self.katrain.errors, [])

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            self.assertEqual(self.katrain.errors, [])
            time.sleep(0.02)


class OnlyThePathIsChanged(AnalysedGame):
    def test_the_packaged_model_and_config_are_used(self) -> None:
        self.analyse_with({"katago": os.environ["KOSUMI"], "max_visits": 4, "fast_visits": 2})
        self.assertIn("b10c384", self.engine.command[self.engine.command.index("-model") + 1])
        for node in self.nodes:
            self.assertGreater(node.score, 5)
            self.assertEqual(len(node.ownership), 361)
        self.assertGreater(min(self.nodes[9].points_lost, self.nodes[11].points_lost), 5)


class CustomCommand(AnalysedGame):
    def setUp(self):
        # KaTrain ends the shell that it starts, so the engine must take its place.
        command = shlex.join(["exec", os.environ["KOSUMI"], "analysis"])
        changes = {"backend": "custom", "altcommand": command, "max_visits": 40, "fast_visits": 10}
        self.analyse_with(changes)

    def test_a_game_gets_scores_ownership_policy_and_a_report(self):
        for node in self.nodes:
            self.assertGreater(node.score, 5)
            self.assertEqual(len(node.ownership), 361)
            self.assertAlmostEqual(sum(max(share, 0) for share in node.policy), 1, places=3)
            self.assertEqual(len(node.candidate_moves[0]["ownership"]), 361)
        root = self.nodes[0]
        self.assertEqual(root.policy[15 * 19 + 3], -1)
        self.assertGreater(root.ownership[15 * 19 + 3], 0.3)
        self.assertGreater(min(self.nodes[9].points_lost, self.nodes[11].points_lost), 5)

        totals, _, _ = game_report(self.game, self.katrain.config("trainer/eval_thresholds"))
        self.assertGreater(totals["W"]["mean_ptloss"], totals["B"]["mean_ptloss"])

    def test_each_opponent_makes_a_move(self):
        modes = set(self.katrain.config("ai"))
        self.assertLess({constants.AI_HUMAN, constants.AI_PRO}, modes)
        for mode in sorted(modes):
            move, node = generate_ai_move(self.game, mode, self.katrain.config(f"ai/{mode}"))
            self.assertFalse(move.is_pass, mode)
            self.assertIs(self.game.current_node, node, mode)

    def test_pondering_reports_as_it_goes_and_stops(self):
        node = self.game.current_node
        self.game.analyze_extra("ponder")
        self.wait_until(lambda: node.root_visits > 200)
        self.engine.stop_pondering()
        self.wait_until(self.engine.is_idle)


if __name__ == "__main__":
    unittest.main(warnings="ignore")
