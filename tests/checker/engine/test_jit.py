from rulelawyer.checker.engine.native import jit


def answer(number):
    text = f"define i64 @answer() {{\nret i64 {number}\n}}"
    code = jit.Code(jit.assemble_once("test", text))
    return code.function("answer", 0)()


def test_kept_code_is_used_only_if_whole_and_of_the_same_text(monkeypatch, tmp_path):
    monkeypatch.setattr(jit, "user_cache_path", lambda _: tmp_path)
    assert (answer(1), answer(2)) == (1, 2)
    kept = tmp_path / "native-test"
    kept.write_bytes(kept.read_bytes()[:-20])
    assert answer(2) == 2
    monkeypatch.delattr(jit, "assemble")
    assert answer(2) == 2
