"""What to say of an archive that other versions of wordtide or its libraries made."""

import shlex
from pathlib import Path

from wordtide.phrasing import listing
from wordtide.pipeline.versions import installed_versions

# wordtide is installed from its repository, so a release is a commit. Each release adds the one before it.
COMMITS = {"0.2.0": "0743074"}


def version_remarks(then: dict[str, str], requirements: Path) -> list[str]:
    """How the archive's versions differ from those installed, and how to install them."""
    now, remarks = installed_versions(), []
    libraries = [name for name in then if name != "wordtide" and now.get(name, then[name]) != then[name]]
    if libraries:
        changed = (f"{name} {then[name]} (now {now[name]})" for name in libraries)
        remarks.append(f"The archive was made with {listing(changed, len(libraries))}.")
    if (version := then["wordtide"]) != now["wordtide"]:
        if version in COMMITS:
            place, source = "a clone of wordtide's repository", f'"git+file://$PWD@{COMMITS[version]}"'
        else:
            place, source = f"the folder of wordtide {version}'s source", "."
        remarks += [
            f"The versions differ: the archive was made by wordtide {version}, and this is {now['wordtide']}. "
            "Methods change between versions (see CHANGELOG.md), so a difference need not be a fault in the study.",
            f"To install the archived version, run this in a new virtual environment, in {place}:",
            f"    pip install {source} -r {shlex.quote(str(requirements.resolve()))}",
        ]
    return remarks
