"""Install gensim into the running Python, building it where it has no wheel.

The steps live in the package, so that an install without a clone has them too.
"""

import runpy
from pathlib import Path

runpy.run_path(str(Path(__file__).parents[1] / "gensim_hanja/_core/install_gensim.py"))["main"]()
