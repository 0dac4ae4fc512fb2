"""Other processes, other threads, and Ctrl-C."""

import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from nextup import LanguageModel, PhraseIndex, WordModel

PATIENCE = 120


def ask_all(models, lines):
    model, counts, index = models
    return [model.score_each(lines), counts.quality_each(lines), index.count_each(lines)]


@pytest.mark.parametrize("start_method", ["fork", "spawn"])
def test_a_child_answers_alike_after_the_parent_has_used_threads(start_method, lines):
    models = (
        LanguageModel.build(lines),
        WordModel.train(2, lines),
        PhraseIndex.build("index", lines),
    )
    many = lines * 400
    expected = ask_all(models, many)
    with multiprocessing.get_context(start_method).Pool(1) as pool:
        found = pool.apply_async(ask_all, (models, many)).get(PATIENCE)
    assert np.array_equal(found, expected)


def test_what_was_opened_pickles_as_its_absolute_path(lines, folder):
    LanguageModel.build(lines).save("lm")
    WordModel.train(2, lines).save("counts")
    opened = LanguageModel.open("lm"), WordModel.open("counts"), PhraseIndex.build("index", lines)
    pickled = pickle.dumps(opened)
    assert len(pickled) < 1000
    os.chdir(folder / "examples")
    assert np.array_equal(ask_all(pickle.loads(pickled), lines), ask_all(opened, lines))


def test_another_thread_runs_during_a_batch(lines):
    model = LanguageModel.build(lines)
    many = lines * 4000
    steps = []
    may_go = threading.Event()
    other = threading.Thread(target=lambda: may_go.wait() and steps.append("other"))
    model.score_each(lines)

    # With so long an interval, a thread gets the lock only if its holder gives it up.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        may_go.set()
        model.score_each(many)
        steps.append("batch")
    finally:
        sys.setswitchinterval(interval)
    other.join()
    assert steps == ["other", "batch"]


@pytest.mark.parametrize(
    "call",
    [
        "LanguageModel.build(files='pipe', output='out')",
        "PhraseIndex.build('out', files='pipe', lines=True)",
    ],
)
def test_ctrl_c_stops_a_build_that_would_never_end(call):
    os.mkfifo("pipe")
    program = (
        f"from nextup import *\ntry:\n    {call}\nexcept KeyboardInterrupt:\n    print('stopped')"
    )
    child = subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, text=True)
    # Opening waits until the build has opened the other end.
    with open("pipe", "w") as pipe:
        print("the tide turns", file=pipe, flush=True)
        child.send_signal(signal.SIGINT)
        assert child.communicate(timeout=PATIENCE)[0] == "stopped\n"
    assert not Path("out").is_file() and not Path("out/manifest").exists()
