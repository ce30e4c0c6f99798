"""The methods paragraph on the corpus and the software. Each analysis writes its own."""

import re
from pathlib import Path

from wordtide.config.study import Config
from wordtide.config.tokens import KINDS, TokenSettings
from wordtide.corpus.tagging.model import Model
from wordtide.corpus.tokens.tokenizers import SEGMENTERS, Tokenizer
from wordtide.phrasing import listing

REFERENCES = Path(__file__).parent / "templates" / "references.txt"
TOKENIZERS = {
    "words": "Tokens were runs of letters and digits, with inner apostrophes, after Unicode normalisation (NFC); "
    "punctuation was not counted",
    "wordpunct": "Tokens were runs of word characters or of punctuation, as in NLTK's wordpunct tokeniser "
    "(Bird et al. 2009)",
    "whitespace": "Tokens were the strings between white space",
}


def opening(config: Config, versions: dict[str, str], corpus: str, own_tokens: bool) -> str:
    """`corpus` says how large the corpus is."""
    libraries = listing(f"{name} {versions[name.lower()]}" for name in ("Python", "NumPy", "SciPy", "pandas"))
    sentences = [
        f"The analysis used wordtide {versions['wordtide']}, a Snakemake {versions['snakemake']} workflow "
        f"(Mölder et al. 2021), with {libraries}, and the random seed {config.seed}."
    ]
    if config.corpus:
        bin_ = config.time.bin
        period = (
            bin_ if isinstance(bin_, str) else {1: "year", 10: "decade"}.get(bin_, f"period of {bin_} years")
        )
        selection = f", selected by {listing(config.corpus.where)}" if config.corpus.where else ""
        sentences += [
            f"The corpus comprised {corpus}{selection}.",
            *_tokens(config.tokens, versions, own_tokens),
            f"Counts were pooled by {period}, and a token's probability was estimated as its share of the counted "
            "tokens; periods without text were treated as missing.",
        ]
    return " ".join(sentences)


def cited_in(paragraphs: list[str]) -> list[str]:
    """The references whose first author and year the paragraphs name."""
    text = " ".join(paragraphs)
    cited = re.findall(r"([A-Z]\w+)(?:'s| and \w+| et al\.)? \(?(\d{4})\b", text)
    lines = REFERENCES.read_text("utf-8").splitlines()
    return [
        line for line in lines if any(re.match(rf"{author},[^(]*\({year}\)", line) for author, year in cited)
    ]


def _tokens(settings: TokenSettings, versions: dict[str, str], own_tokens: bool) -> list[str]:
    own_tokens &= not settings.tagger  # its annotation is laid over the usual tokens
    sentences = ["The corpus's own tokens were used." if own_tokens else TOKENIZERS[settings.tokenizer] + "."]
    if not own_tokens and settings.tokenizer == "words" and settings.language in SEGMENTERS:
        package = SEGMENTERS[settings.language][0]
        sentences.append(f"Words were segmented with {package} {versions.get(package, '')}.")
    if not own_tokens and settings.tokenizer == "words":
        if settings.whole_numbers:
            sentences.append("A number with separators was one token.")
        if Tokenizer.of(settings).orthography:
            sentences.append(f"Elision and marks inside words followed the rules for “{settings.language}”.")
        if settings.keep != list(KINDS):
            sentences.append(
                "Matter that is not running text, such as markup, was left out as the notes on the corpus list."
            )
    if settings.tagger:
        sentences.append(
            f"Plain text was annotated by the model {Model.of(settings).title} in spaCy "
            f"{versions.get('spacy', '')} (Honnibal et al. 2020); a contraction stayed one token."
        )
    stop_list = "the stopwords-iso list" if settings.stopwords is True else "a stop list of our own"
    dropped = {
        "tokens with characters other than letters": settings.letters_only,
        f"tokens shorter than {settings.min_length} characters": settings.min_length > 1,
        f"the words on {stop_list}": bool(settings.stopwords),
    }
    sentences.append("Case was ignored." if settings.lowercase else "Case was kept.")
    if settings.spellings:
        sentences.append("Spellings were standardised with a table of our own.")
    if any(dropped.values()):
        sentences.append(f"We left out {listing(what for what, applies in dropped.items() if applies)}.")
    dictionary = f"simplemma {versions['simplemma']}"
    reduced = {
        "lemma": f"the corpus's lemmas or, if it had none, those of {dictionary}"
        if own_tokens
        else f"lemmas with {dictionary}",
        "stem": f"stems with the Snowball stemmer of NLTK {versions['nltk']} (Bird et al. 2009)",
        "wordnet": f"lemmas with the WordNet lemmatiser of NLTK {versions['nltk']} (Bird et al. 2009)",
    }
    if settings.tagger:
        reduced["lemma"] = "the model's lemmas"
    if settings.reduce in reduced:
        sentences.append(f"Tokens were then reduced to {reduced[settings.reduce]}.")
    return sentences
