"""Takes single steps of the whole pipeline, with the program that KOSUMI names."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import torch
from torch import Tensor

import network_file
from katago import Teacher
from questions import GLOBALS, OWN_WORDS, SIDE, Askers, label
from tiny_teacher import TinyTeacher
from trainer import Trainer

KOSUMI = os.environ.get("KOSUMI", "kosumi")
HERE = Path(__file__).parent
BUILT_IN = HERE.parent / "src/network/built_in"
# One round of four labels, and one step on them.
ONE_STEP = "--device cpu --minutes 0 --workers 1 --games 4 --head-start 0 --window 16 --uses 1"
ONE_STEP += " --batch 6 --final-rate 0.5"


def raw_output(network: Path, komi: float, name: str, count: int) -> Tensor:
    """Some of kosumi's figures for the empty 19x19 board."""
    commands = f"boardsize 19\nkomi {komi}\nkata-raw-nn 0\n"
    command = [KOSUMI, "--network", str(network), "--rules", "chinese"]
    words = subprocess.check_output(command, input=commands, text=True).split()
    return torch.tensor([float(word) for word in words[words.index(name) + 1 :][:count]])


class PipelineTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "game.sgf").write_text("(;SZ[19]BR[5k];B[dd])")
        (self.folder / "convolutions.bin").write_bytes(TinyTeacher(is_transformer=False).data)
        (self.folder / "transformer.bin").write_bytes(TinyTeacher(is_transformer=True).data)

    def script(self, command: str, *more: str | Path, status: int = 0) -> str:
        name, *arguments = command.split()
        done = subprocess.run(
            [sys.executable, HERE / name, *arguments, *more],
            cwd=self.folder,
            capture_output=True,
            text=True,
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr if status else done.stdout

    def first_question(self) -> Tensor:
        """It is about the empty board, where the record's one move was played."""
        command = [KOSUMI, "learn", "questions", "--people", f"--records={self.folder}"]
        askers = Askers([command], 1, torch.device("cpu"))
        self.addCleanup(askers.close)
        return askers.listen()

    def test_a_network_is_trained_and_exported_and_kosumi_computes_the_same(self) -> None:
        start, program = BUILT_IN / "small.net", f"--kosumi={KOSUMI}"
        distil = f"distil.py run.pt --teacher transformer.bin {ONE_STEP} --start"
        scores = self.script(distil, start, program).splitlines()[-1]
        self.assertEqual(json.loads(scores)["positions"], 6)
        self.script("imitate.py run.pt . --minutes 1e-9 --batch 2", program)
        self.script("export.py run.pt --output new.net")
        student = network_file.read(self.folder / "new.net")
        self.assertIsNotNone(student.imitator)
        moved = (student.stem.weight - network_file.read(start).stem.weight).abs().max()
        self.assertTrue(0 < moved < 0.01, moved)

        own = self.first_question()[:, :OWN_WORDS].contiguous().view(torch.int16)
        expected = student(own[:, :-1].int().reshape(1, SIDE, SIDE)).policy_logits.softmax(1)
        found = raw_output(self.folder / "new.net", 7.5, "policy", SIDE * SIDE)
        self.assertLess((found - expected[0, :-1]).abs().sum(), 0.2)

    def test_export_replaces_no_file_unasked_and_gives_back_what_was_read(self) -> None:
        Trainer(network_file.read(BUILT_IN / "large.net")).save(self.folder / "run.pt")
        output = self.folder / "game.sgf"
        self.assertIn("--overwrite", self.script("export.py run.pt --output", output, status=2))
        self.assertIn("SZ[19]", output.read_text())
        self.script("export.py run.pt --overwrite --output", output)
        self.assertEqual(output.read_bytes(), (BUILT_IN / "large.net").read_bytes())

    def test_a_file_of_another_kind_is_refused_by_name(self) -> None:
        for read in (Trainer.load, network_file.read, Teacher.read):
            with self.assertRaisesRegex(ValueError, r"game\.sgf"):
                read(self.folder / "game.sgf")

    def test_a_convolutional_teacher_computes_what_kosumi_does(self) -> None:
        self.assert_agrees_with_kosumi(self.folder / "convolutions.bin")

    def test_a_transformer_teacher_computes_what_kosumi_does(self) -> None:
        self.assert_agrees_with_kosumi(self.folder / "transformer.bin")

    def assert_agrees_with_kosumi(self, path: Path) -> None:
        columns, answers = label(self.first_question(), Teacher.read(path))
        komi, _, margin, _ = columns[-1][0].tolist()
        policy = raw_output(path, -komi, "policy", SIDE * SIDE)
        self.assertLess((policy - answers[0, :-2]).abs().sum(), 0.02)
        lead = raw_output(path, -komi, "whiteLead", 1).item()
        self.assertAlmostEqual(-lead, margin + komi, delta=0.2)

    def test_the_canvas_around_a_small_board_changes_no_label(self) -> None:
        torch.manual_seed(0)
        teacher = Teacher.read(self.folder / "transformer.bin")
        points, facts = torch.randint(1 << 22, (1, 7, 7)) | 1, torch.randn(1, GLOBALS)
        alone = teacher(points, facts)
        on_canvas = teacher(torch.nn.functional.pad(points, (0, SIDE - 7, 0, SIDE - 7)), facts)
        stones = on_canvas.policy_logits[0, :-1].view(SIDE, SIDE)[:7, :7].flatten()
        torch.testing.assert_close(stones, alone.policy_logits[0, :-1], atol=1e-3, rtol=0)
        torch.testing.assert_close(on_canvas.lead, alone.lead, atol=1e-3, rtol=0)
