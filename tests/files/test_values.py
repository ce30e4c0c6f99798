import pytest

from wordtide.files.anonymous import anonymous
from wordtide.files.values import respellings


def test_spellings_take_the_commonest_or_the_one_named():
    cells = ["smith", "Smith", "Smith", "Smith.", " Smith ", "Smyth", "T", "t", "T.", "12.0", "12", "12"]
    assert respellings(cells) == {
        "smith": "Smith",
        "Smith.": "Smith",
        " Smith ": "Smith",
        "T.": "T",
        "12.0": "12",
    }
    assert respellings(["Smith", "Smith."], named=["smith"]) == {"Smith": "smith", "Smith.": "smith"}


NOBODY = (
    "|Anon.|anon|[Anon.]|Anonymous|ANONYMOUS|unknown|Unknown author|Author unknown|n/a|N/A|#N/A|NA|nan|?|???|-|"
    "[deleted]|N.N.|s.n.|Various|None|no author|Anonyme|Anónimo|anônimo|Auteur inconnu|Unbekannt|onbekend|okänd|"
    "óþekktur|Autor nieznany|Неизвестный автор|невідомий|Ανώνυμος|佚名|作者不詳|미상|مجهول|अज्ञात|névtelen"
)


@pytest.mark.parametrize("value", NOBODY.split("|"))
def test_anonymous_values_name_nobody(value):
    assert anonymous([value, "Smith", "Jones"]) == {value}


def test_names_and_codes_are_somebody():
    assert not anonymous(
        ["Nan", "Na", "Anna", "Anonymous 4", "Anon2", "Canon", "Unknown Mortal Orchestra", "0"]
    )
    assert anonymous(["NA", "US", "GB", "n/a"]) == {"n/a"}
    assert anonymous(["NA", "USA", "GBR"]) == {"NA"}
