"""A form that the corpus's tags show to be several words."""


def test_a_form_with_two_word_classes_is_told_but_not_one_with_two_tenses(workspace, undrawn):
    words = ["that_WDT"] * 6 + ["that_DT"] * 4 + ["which_WDT"] * 5 + ["put_VBD", "put_VBN", "set_VBD"] * 4
    workspace.write({f"t/{year}.txt": " ".join([*words, f"n{year}_NN"]) for year in range(1900, 1908)})
    forms = {"loose": ["that", "which"], "tagged": ["that_WDT", "which"], "verbs": ["put", "set"]}
    study = workspace.perform(
        {"corpus": {"path": "t"}, "variants": {name: {"forms": own} for name, own in forms.items()}}
    )
    first = study.table("findings").groupby("name")["text"].first()
    assert "The corpus tags “that” as WDT in 60% and DT in 40% of its hits." in first["loose"]
    assert "corpus tags" not in first["tagged"] + first["verbs"]
