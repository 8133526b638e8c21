from designer.engine.model.identity import follow


def test_an_id_follows_a_typed_rename_and_comes_back_after_a_deletion():
    first = follow(None, ["a", "b", "c"], {})
    renamed = follow(first, ["a", "bb", "c"], {})
    assert renamed["present"]["bb"] == first["present"]["b"]
    restored = follow(follow(renamed, ["a", "c"], {}), ["a", "bb", "c", "d"], {})
    assert restored["present"]["bb"] == first["present"]["b"]
    assert len(set(restored["present"].values())) == 4
