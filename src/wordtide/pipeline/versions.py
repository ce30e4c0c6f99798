"""Which code is running."""

import hashlib
import platform
import re
from functools import cache
from importlib import metadata
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
# Those that a number or a token in the results can depend on.
LIBRARIES = [
    "beautifulsoup4",
    "chardet",
    "lxml",
    "matplotlib",
    "nltk",
    "numpy",
    "pandas",
    "pyarrow",
    "pypdfium2",
]
LIBRARIES += ["regex", "rjieba", "fugashi", "scipy", "simplemma", "stopwordsiso"]


@cache
def code_fingerprint() -> str:
    """Changes with any edit to wordtide, and any upgrade of the libraries that compute its results."""
    digest = hashlib.sha256()
    for path in sorted(PACKAGE.rglob("*")):
        if path.suffix in (".py", ".html", ".css", ".js", ".txt"):
            digest.update(path.read_bytes())
    for library in LIBRARIES:
        for installed in metadata.distributions(name=library):
            digest.update(str(installed.read_text("METADATA"))[:200].encode())
    return digest.hexdigest()[:20]


def installed_versions() -> dict[str, str]:
    """Python, wordtide and every package that it needs, directly or not."""
    versions, pending = {"python": platform.python_version()}, ["wordtide", *LIBRARIES]
    while pending:
        name = re.sub(r"[-_.]+", "-", pending.pop()).lower()
        for installed in () if name in versions else metadata.distributions(name=name):
            head = str(installed.read_text("METADATA")).partition("\n\n")[0]
            versions.setdefault(name, re.findall(r"^Version: (\S+)", head, re.M)[0])
            pending += re.findall(r"^Requires-Dist: ([\w.-]+)(?!.*extra\s*==)", head, re.M)
    return dict(sorted(versions.items()))
