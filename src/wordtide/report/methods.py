"""The methods: a paragraph on the corpus and the software, and then what each analysis wrote."""

import re
from pathlib import Path

from wordtide.config.study import Config
from wordtide.config.tokens import KINDS, TokenSettings
from wordtide.corpus.tagging.model import Model
from wordtide.corpus.tokens.languages import own_list
from wordtide.corpus.tokens.tokenizers import SEGMENTERS, Tokenizer
from wordtide.files.where import described
from wordtide.phrasing import in_full, listing, quoted
from wordtide.report.contents import Saved

REFERENCES = Path(__file__).parent / "templates" / "references.txt"
SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z])")
TOKENIZERS = {
    "words": "Tokens were runs of letters and digits, with inner apostrophes, after Unicode normalisation (NFC); "
    "punctuation was not counted",
    "wordpunct": "Tokens were runs of word characters or of punctuation, as in NLTK's wordpunct tokeniser "
    "(Bird et al. 2009)",
    "whitespace": "Tokens were the strings between white space",
}


def paragraphs(opening: str, chapters: list[list[Saved]]) -> list[str]:
    """For each chapter, what it studied, and then how. No sentence on method comes twice."""
    told, said = [opening], set()
    for sections in chapters:
        how = [
            each for section in sections for text in section["methods"] for each in SENTENCE_END.split(text)
        ]
        told += [section["scope"] for section in sections]
        told.append(" ".join(each for each in dict.fromkeys(how) if each not in said))
        said.update(how)
    return list(filter(None, told))


def opening(config: Config, versions: dict[str, str], corpus: str, own_tokens: bool) -> str:
    """`corpus` says how large the corpus is."""
    sentences = []
    if config.corpus:
        bin_ = config.time.bin
        period = (
            bin_ if isinstance(bin_, str) else {1: "year", 10: "decade"}.get(bin_, f"period of {bin_} years")
        )
        selection = f", limited to {described(config.corpus.where)}" if config.corpus.where else ""
        credit = (config.corpus.credit or "").strip().removesuffix(".")
        sentences += [
            f"The corpus, {_name(config)}, comprised {corpus}{selection}.",
            *[f"The texts are credited to: {credit}."] * bool(credit),
            *_tokens(config.tokens, versions, own_tokens),
            f"Counts were pooled by {period}, and a token's probability was estimated as its share of the counted "
            "tokens; periods without text were treated as missing.",
        ]
        if terms := config.trends.terms:
            sentences.append(f"We followed the term{'s' * (len(terms) > 1)} {in_full(map(quoted, terms))}.")
    libraries = listing(f"{name} {versions[name.lower()]}" for name in ("Python", "NumPy", "SciPy", "pandas"))
    sentences.append(
        f"The analysis used wordtide {versions['wordtide']}, a Snakemake {versions['snakemake']} workflow "
        f"(Mölder et al. 2021), with {libraries}, and the random seed {config.seed}."
    )
    return " ".join(sentences)


def filtered_out(settings: TokenSettings) -> str:
    """The tokens that are not counted, or ''."""
    usual = (
        "wordtide's list of function words" if own_list(settings.language)[1] else "the stopwords-iso list"
    )
    stop_list = usual if settings.stopwords is True else "the study's own stop list"
    dropped = {
        "tokens with characters other than letters": settings.letters_only,
        f"tokens shorter than {settings.min_length} characters": settings.min_length > 1,
        f"the words on {stop_list}": bool(settings.stopwords),
    }
    return listing(what for what, applies in dropped.items() if applies)


def _name(config: Config) -> str:
    """`corpus.name`, or else the name of its folder or file."""
    assert config.corpus
    if config.corpus.name:
        return config.corpus.name
    named = (re.split(r"[*?[]", path.removeprefix("package:"))[0] for path in config.corpus.path)
    return listing(map(quoted, dict.fromkeys(Path(path).name or "." for path in named)), 3)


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
    sentences.append("Case was ignored." if settings.lowercase else "Case was kept.")
    if settings.spellings:
        sentences.append("Spellings were standardised with a table of our own.")
    if dropped := filtered_out(settings):
        sentences.append(f"We left out {dropped}.")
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
