import pytest

from wordtide.figures.fonts import fallbacks


@pytest.mark.parametrize(
    "text, language, region",
    [
        ("发展骨直", "en", "SC"),
        ("發展經濟", "zh", "TC"),
        ("経済", "en", "JP"),
        ("直す", "en", "JP"),
        ("骨", "ja", "JP"),
        ("經濟는", "en", "KR"),
    ],
)
def test_chinese_characters_take_the_shapes_of_their_language(text, language, region):
    families = fallbacks(frozenset(text), language)[0]
    if not any("Noto Sans CJK" in family for family in families):
        pytest.skip("Noto Sans CJK is not installed")
    assert families == [f"Noto Sans CJK {region}"]
