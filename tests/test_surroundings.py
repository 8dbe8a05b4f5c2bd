"""Sharing a machine: quotas, threads, accelerators and memory."""

import math

import pytest

from gensim_hanja._core import threads
from gensim_hanja.text import reading


@pytest.mark.parametrize(
    ("groups", "files", "quota"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, 1.5),
        ("0::/", {"cpu.max": "max 100000"}, math.inf),
        ("0::/a/b", {"a/cpu.max": "200000 100000", "a/b/cpu.max": "800000 100000"}, 2),
        ("4:memory:/x\n3:cpu,cpuacct:/docker/x", {"cpu,cpuacct/cpu.cfs_quota_us": "300000"}, 3),
        ("3:cpu,cpuacct:/", {"cpu,cpuacct/cpu.cfs_quota_us": "-1"}, math.inf),
        ("", {}, math.inf),
    ],
)
def test_a_containers_quota(groups, files, quota, tmp_path):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    files |= {"proc/self/cgroup": groups, "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us": "100000"}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text and f"{text}\n")
    assert threads._quota(tmp_path) == quota


@pytest.mark.parametrize(("quota", "expected"), [(0.5, 1), (2.5, 3), (math.inf, 64)])
def test_threads_follow_the_quota(quota, expected, monkeypatch):
    monkeypatch.setattr("os.process_cpu_count", lambda: 64)
    monkeypatch.setattr(threads, "_quota", lambda: quota)
    assert threads.processors() == expected


@pytest.mark.parametrize("unit", ["날씨가 좋다. ", "날씨가좋다.", "가", "a", "짧은 줄\n"])
def test_an_endless_line_comes_in_bounded_pieces(unit, tmp_path):
    text = unit * (2_000_000 // len(unit))
    (tmp_path / "line").write_text(text, "utf-8")
    pieces = list(reading.read_pieces(tmp_path / "line"))
    assert "".join(pieces) == text
    assert max(map(len, pieces)) < 800_000
    assert all(piece.endswith(unit) for piece in pieces)
