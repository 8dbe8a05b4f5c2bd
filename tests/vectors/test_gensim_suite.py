import os
import re
import subprocess
import sys


def test_gensims_fasttext_tests_pass_with_our_classes(tmp_path):
    command = [sys.executable, "-m", "pytest", "-q", "--tb=short", "-p", "gensim_suite_plugin"]
    command += [
        "-p",
        "no:cacheprovider",
        "--pyargs",
        "gensim.test.test_fasttext",
        "-k",
        "not TestWord2VecModel",
    ]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-6000:]
    assert int(re.search(r"passed with our model: (\d+)", result.stdout)[1]) >= 38
