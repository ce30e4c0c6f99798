import sys
from pathlib import Path

# The tests share their simulated corpora with the calibration command.
sys.path.insert(0, str(Path(__file__).parents[2]))
