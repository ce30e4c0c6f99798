import numpy as np
import pandas as pd

from wordtide.corpus.hits.coding import apply_coding, read_coding


def test_a_coded_file_is_read_however_its_values_were_typed(tmp_path):
    rows = "hit,form,keep,sense\na,ｗｉｌｌ,ｙｅｓ,wish\nb,shall,ｎｏ,Wish\nc,shall,yes,ｗｉｓｈ\n"
    (tmp_path / "coded.csv").write_text(rows, encoding="utf-8")
    found = pd.DataFrame({"hit": list("abc"), "form": pd.Categorical(["shall"] * 3, ["shall", "will"])})
    hits, (note,) = apply_coding(found, read_coding(str(tmp_path / "coded.csv")), np.arange(3))
    assert hits[["form", "keep", "sense"]].to_numpy().tolist() == [
        ["will", True, "wish"],
        ["shall", False, "wish"],
        ["shall", True, "wish"],
    ]
    assert "“Wish” as “wish”" in note
