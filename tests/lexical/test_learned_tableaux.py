"""The tableaux of a lexicon learner's run are those of the inputs that it learned."""

import olsim


def test_an_export_has_the_underlying_forms_and_the_gaps(db, tmp_path):
    (run,) = olsim.run("final-devoicing", ["cpr"], db=db)
    olsim.export(None, tmp_path / "learned.txt", run=run.run_id, db=db)
    dataset = olsim.Scenario.load(tmp_path / "learned.txt").dataset()
    heard = {
        t.input: list(forms) for t, forms in zip(dataset.tableaux, dataset.observed, strict=True)
    }
    assert heard["hɑnd"] == ["hɑnt"]
    assert heard["krɑb"] == []
    assert "hɑnt" not in heard


def test_its_ranking_rests_on_the_alternations(db):
    (run,) = olsim.run("final-devoicing", ["cpr"], db=db)
    basis = olsim.rank(run=run.run_id, db=db).skeletal_basis
    assert {"w": ["*Voiced#"], "l": ["Ident(voice)"]} in basis


def test_with_no_lexicon_a_note_says_that_words_are_their_own_inputs():
    predicted = olsim.predict("final-devoicing", hierarchy="Ident(voice)")
    for result in (predicted, olsim.rank("final-devoicing"), olsim.fit("final-devoicing")):
        assert any("its own input" in note for note in result.notes)


def test_a_word_that_a_stream_lacks_is_predicted(db):
    olsim.run("final-devoicing", ["cpr"], stream=["hand", "hand-PL", "book"], db=db)
    unheard = [row for row in olsim.predict(db=db).predictions if row["observed"] is None]
    assert [(row["input"], row["output"]) for row in unheard] == [("book-PL", "bukən")]


def test_a_note_says_when_the_run_heard_another_language(db):
    olsim.run("stress-length", ["bcd"], language=3, db=db)
    (note,) = olsim.predict("stress-length", db=db).notes
    assert "Run 1 had another language" in note
    assert not olsim.predict("stress-length", language=3, db=db).notes


def test_a_predicted_word_has_the_letters_of_its_morphemes(db):
    olsim.run("merchant-2-3", ["cpr"], db=db)
    words = olsim.query("SELECT DISTINCT form FROM presentations", db=db)
    predicted = olsim.predict(db=db).predictions
    assert {f"{p['input']} → {p['output']}" for p in predicted} == {w["form"] for w in words}


def test_words_that_a_lexicon_cannot_say_leave_no_log_likelihood(db):
    olsim.run("final-devoicing", ["cpr"], budget=3, db=db)
    predicted = olsim.predict(db=db)
    assert predicted.log_likelihood is None
    assert any("never met" in note for note in predicted.notes)
