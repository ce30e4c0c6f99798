"""What an archive says about itself: its manifest, RO-Crate metadata and instructions."""

import mimetypes
from typing import Any
from urllib.parse import quote

from wordtide.config.study import Config

CONFIG = "study.yaml"
CORPUS = "corpus"
MANIFEST = "manifest.json"
README = "README.md"
REQUIREMENTS = "requirements.txt"
RESULTS = "results"

INSTRUCTIONS = """\
# A wordtide study

Open `results/report.html` in a browser. {contents}

| Path | What it is |
|---|---|
| study.yaml | The settings |
| inputs/ | What the study uses of the tables and word lists that the settings name |
| results/ | Counts, hits, statistics, figures and the report |
| results/provenance.json | Versions, and the SHA-256 checksum of every input and result |
| requirements.txt | The packages that computed the results, on Python {python} |
| manifest.json | The archive's format version, and the checksum of every file in it |
| ro-crate-metadata.json | A description for repositories |

Any name such as `text-3f9a0c1b72de` stands in for a value of over five words.

## The software

The results are those of wordtide {wordtide}, which is not on PyPI. In a copy of that version's source, run
`pip install .`, and for the very same libraries add `-r` and the path of this archive's requirements.txt.
A later version opens the archive too, but its methods, and so its digits, may differ.

## To reproduce it

In an empty folder:

    wordtide reproduce THIS.zip

That recomputes all that the archive allows, and names every difference. With a copy of the corpus,
`--corpus FOLDER` also recounts it.
"""


def instructions(versions: dict[str, str], has_corpus: bool) -> str:
    """The archive's README."""
    contents = "The corpus is in `corpus/`." if has_corpus else "The corpus's running text is left out."
    return INSTRUCTIONS.format(contents=contents, python=versions["python"], wordtide=versions["wordtide"])


def requirements(versions: dict[str, str]) -> str:
    """The libraries' versions, for pip."""
    return "".join(
        f"{name}=={version}\n" for name, version in versions.items() if name not in ("python", "wordtide")
    )


def ro_crate(config: Config, checksums: dict[str, str], versions: dict[str, str], day: str) -> dict[str, Any]:
    """RO-Crate 1.1, which asks for a name, a description, a date and a licence."""
    files = {name: {"@id": quote(name)} for name in checksums}
    types = mimetypes.MimeTypes()  # the built-in table, which is the same on every machine
    return {
        "@context": ["https://w3id.org/ro/crate/1.1/context", {"sha256": "http://schema.org/sha256"}],
        "@graph": [
            {
                "@id": "ro-crate-metadata.json",
                "@type": "CreativeWork",
                "conformsTo": {"@id": "https://w3id.org/ro/crate/1.1"},
                "about": {"@id": "./"},
            },
            {
                "@id": "./",
                "@type": "Dataset",
                "name": config.report.title,
                "description": "The settings, counts and results of a wordtide study of language change.",
                "datePublished": day,
                "license": config.report.license or "No licence is stated. Ask the study's authors.",
                "hasPart": list(files.values()),
                "mentions": {"@id": "#run"},
            },
            {
                "@id": "#wordtide",
                "@type": "SoftwareApplication",
                "name": "wordtide",
                # RO-Crate asks for one. wordtide has no public address, so it is where the archive describes it.
                "url": f"{README}#the-software",
                "version": versions["wordtide"],
            },
            {
                "@id": "#run",
                "@type": "CreateAction",
                "name": "wordtide run",
                "instrument": {"@id": "#wordtide"},
                "object": [
                    link for name, link in files.items() if name.startswith((CONFIG, "inputs/", "corpus/"))
                ],
                "result": [link for name, link in files.items() if name.startswith(f"{RESULTS}/")],
            },
            *(
                {
                    **link,
                    "@type": "File",
                    "name": name,
                    "encodingFormat": types.guess_type(name, strict=False)[0] or "application/octet-stream",
                    "sha256": checksums[name],
                }
                for name, link in files.items()
            ),
        ],
    }
