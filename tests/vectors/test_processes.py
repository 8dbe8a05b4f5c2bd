import os
import subprocess
import sys


def run_python(code, **environment):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)} | environment
    return subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True
    )


def test_one_seed_repeats_exactly_in_other_processes():
    code = (
        "import zlib, corpora, gensim_hanja as g;"
        "model = g.HanjaFastText(corpora.SENTENCES, **corpora.SMALL);"
        "print(zlib.crc32(model.wv.vectors.tobytes()))"
    )
    first, second = (run_python(code, PYTHONHASHSEED=seed).stdout for seed in "12")
    assert first == second != ""


def test_the_environment_chooses_the_build():
    code = "from gensim_hanja.isa import ISA; print(ISA)"
    assert run_python(code, GENSIM_HANJA_ISA="plain").stdout == "plain\n"
    assert "GENSIM_HANJA_ISA=mmx cannot run here" in run_python(code, GENSIM_HANJA_ISA="mmx").stderr


def test_a_build_that_converts_in_software_keeps_float32():
    code = (
        "from gensim_hanja import HanjaFastText\n"
        "model = HanjaFastText(vector_size=1000, max_n=0)\n"
        "model.build_vocab_from_freq({str(word): 9 for word in range(500)})\n"
        "print(model.wv.store.own.dtype)"
    )
    assert run_python(code, GENSIM_HANJA_ISA="plain").stdout == "float32\n"
