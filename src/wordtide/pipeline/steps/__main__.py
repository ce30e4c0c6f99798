"""Runs one task of a planned study: python -m wordtide.pipeline.steps STAMP [THREADS [LOG]]"""

import sys

from wordtide.pipeline.steps import standby

if __name__ == "__main__":
    sys.exit(standby.run_task(sys.argv[1:]))
