"""IPA as people type it, and feature charts as people save them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from olsim.formats.chart import read_chart
from olsim.ot.errors import OlsimError
from olsim.ot.systems.segments.inventory import Inventory
from olsim.ot.systems.segments.ipa import ipa_inventory, split


def symbols(word, *others, definitions=None):
    inventory = ipa_inventory([word, *others], definitions)
    return [inventory.symbols[segment] for segment in inventory.read(word)]


def differences(one, other):
    inventory = ipa_inventory([one, other])
    return inventory.differences(*inventory.read(one), *inventory.read(other))


@pytest.mark.parametrize(
    "spellings",
    [
        ["ga", "ɡa", "[ɡa]", "/ɡa/", "ɡ a", "ɡ.a"],
        ["tʃa", "ʧa", "t͡ʃa", "t͜ʃa"],
        ["ʦa", "t͡sa"],
        ["pã", "pa\u0303"],
        ["paː", "pa:"],
        ["ˈpa", "'pa", "pˈa"],
    ],
)
def test_spellings_of_one_word_are_one_word(spellings):
    inventory = ipa_inventory(spellings)
    assert len(inventory) == 2
    assert len(set(map(inventory.read, spellings))) == 1


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("kʷʰãːts", "kʷʰ ãː t s"),
        ("ˌɪntɚˈvju", "ˌɪ n t ɚ v j ˈu"),
        ("ⁿdañó", "ⁿd a ñ ó"),
        ("t-ʃa͡ɪtʃ", "t ʃ a͡ɪ tʃ"),
    ],
)
def test_no_symbol_is_dropped(word, expected):
    assert symbols(word) == split(word) == expected.split()


@pytest.mark.parametrize(
    ("one", "other", "features"),
    [
        ("t", "d", ("voice",)),
        ("tʃ", "ʤ", ("voice",)),
        ("p", "pʰ", ("spread",)),
        ("a", "aː", ("long",)),
        ("a", "á", ("stress",)),
        ("a", "ˈa", ("stress",)),
        ("i", "u", ("back", "round")),
        ("i", "ɯ", ("back",)),
        ("ɲ", "ñ", ()),
    ],
)
def test_features_have_readable_names(one, other, features):
    assert differences(one, other) == features


def test_every_unknown_symbol_is_named_with_its_word():
    with pytest.raises(OlsimError, match=r"'ṭ' \(U\+1E6D\) in 'paṭa', '3' \(U\+0033\) in 'ma3'"):
        ipa_inventory(["pata", "paṭa", "ma3"])


def test_the_user_defines_symbols():
    definitions = {"ṭ": "t -anterior", "sh": "ʃ", "3": "", "ph": "pʰ", "N": "+nasal"}
    assert symbols("ṭasha3phNʃ", definitions=definitions) == ["ṭ", "a", "ʃ", "a", "ph", "N", "ʃ"]
    inventory = ipa_inventory(["taṭ"], definitions)
    assert inventory.differences(*inventory.read("tṭ")) == ("anterior",)


def test_a_chart_is_read_in_any_spelling_and_names_what_it_lacks():
    inventory = Inventory(["voice"], {"ʧ": "-", "g": "+", "a": "+", "p": "-"})
    assert inventory.read("tʃaɡ") == (0, 2, 1)
    with pytest.raises(OlsimError, match=r"'pʰ'.* in 'apʰa'"):
        inventory.read("apʰa")
    with pytest.raises(OlsimError, match=r"'ˈ'.* in 'aˈpa'"):
        inventory.read("aˈpa")


TRICKY = Inventory(["x"], dict.fromkeys(["t", "ʃ", "ʧ", "s", "ts", "a", "i", "ai", "aː"], "+"))


@given(st.lists(st.integers(0, len(TRICKY) - 1), max_size=6).map(tuple))
def test_a_spelling_reads_back_as_its_segments(segments):
    assert TRICKY.read(TRICKY.spell(segments)) == segments


CHART = (["syllabic", "voice", "high"], {"a": "++-", "t": "--0", "d": "-+0"})


@pytest.mark.parametrize(
    "text",
    [
        "segment,syllabic,voice,high\na,+,+,-\nt,-,-,0\nd,-,+,0\n",
        "My chart\n\n;[syllabic];[voice];[high];notes\na;+;+;−;vowel\nt;–;–;;\n\nd;-;+;;\n",
        "\ta\tt\td\nsyllabic\t+\t-\t-\nvoice\t+\t-\t+\nhigh\t-\t0\t0\n",
        "segment,syllabic,voice,high\na,1,1,-1\nt,-1,-1,0\nd,'-,'+,0\n",
    ],
)
def test_charts_as_people_save_them(text, tmp_path):
    (tmp_path / "chart.csv").write_text(text, "utf-16")
    assert read_chart(tmp_path / "chart.csv") == CHART


def test_a_chart_of_ones_and_zeros_has_no_third_value():
    notes = []
    chart = read_chart([["", "voice"], ["t", 0], ["d", 1]], notes=notes)
    assert chart.segments == {"t": "-", "d": "+"}
    assert "no minus" in notes[0]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["", "voice"], ["t", "-"], ["d", "yes!"]], "row 3: cannot read 'yes!' as d's .* voice"),
        ([["", "voice"], ["t", "-"], ["t", "+"]], "row 3: t already has other values"),
        ([["", "voice", "voice"], ["t", "-", "+"]], "two features are named 'voice'"),
        ([["t", "-"], ["d", "+"]], "not a feature chart"),
    ],
)
def test_a_bad_chart_is_named_with_its_place(rows, message):
    with pytest.raises(OlsimError, match=message):
        read_chart(rows)


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("aⁿdʒaⁿɟaᶮɟa", "a ⁿdʒ a ⁿɟ a ᶮɟ a"),
        ("m͡ban͡dʒa", "m͡b a n͡dʒ a"),
        ("man˧˥tat⁵¹", "m a˧˥ n t a⁵¹ t"),
        ("pan'ta", "p a n t ˈa"),
    ],
)
def test_marks_go_with_the_segment_that_they_belong_to(word, expected):
    assert symbols(word) == expected.split()


@pytest.mark.parametrize(("letter", "sound"), [("ś", "ɕ"), ("ć", "tɕ"), ("ǯ", "dʒ"), ("ğ", "ɣ")])
def test_an_accented_consonant_is_not_the_sum_of_its_parts(letter, sound):
    assert differences(letter, sound) == ()


def test_an_accent_may_come_before_or_after_the_length_mark():
    assert len(ipa_inventory(["ãː", "a:\u0303"])) == 1


@pytest.mark.parametrize("word", ["ma'a", "k’a", "'a'ta", "ha'"])
def test_an_apostrophe_that_may_be_no_stress_mark_must_be_defined(word):
    with pytest.raises(OlsimError, match=r"apostrophe in .* glottal stop"):
        ipa_inventory([word])


@pytest.mark.parametrize(
    ("meaning", "word", "expected"),
    [
        ("ʔ", "'ama’a", "' a m a ' a"),
        ("ʼ", "k'at'", "kʼ a tʼ"),
        ("ˈ", "bas'ta", "b a s t ˈa"),
        ("", "ma'a", "m a a"),
    ],
)
def test_a_defined_apostrophe_means_only_that(meaning, word, expected):
    assert symbols(word, definitions={"'": meaning}) == expected.split()


def test_a_chart_may_have_an_apostrophe_for_a_segment():
    assert Inventory(["x"], {"'": "-", "a": "+"}).read("'a’a") == (0, 1, 0, 1)
