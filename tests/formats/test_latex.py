import shutil
import subprocess

import pytest

from olsim.api.export import export
from olsim.formats.tex import document, escape

ROWS = [
    ["", "", "", "*V:", "Max_IO & co", r"\input{x}", "Id[ʰ] 100%", "#$^~{}"],
    ["[ʃáː]", "*ʔə̃ŋ", 1, 0, 1, 0, 0, 7],
    ["", "[t͡sʷ]--σ", 0, 2, 0, 1, 0, 0],
    ["", "a\n\nb\\", 0, 0, 3, 0, 1, 0],
    ["語", "☃", 0, 0, 0, 0, 0, 0],
]


def compiled(engine, path):
    if not shutil.which(engine):
        pytest.skip(f"{engine} is not installed")
    command = [engine, "-interaction=nonstopmode", "-halt-on-error", path.name]
    done = subprocess.run(
        command, cwd=path.parent, capture_output=True, text=True, errors="replace"
    )
    assert done.returncode == 0, done.stdout[-1500:]
    return path.with_suffix(".pdf")


@pytest.mark.parametrize("engine", ["pdflatex", "xelatex"])
@pytest.mark.parametrize("to", ["latex", "comparative"])
def test_awkward_names_compile_and_print_as_they_are(tmp_path, engine, to):
    export(ROWS, tmp_path / "t.tex", to)
    pdf = compiled(engine, tmp_path / "t.tex")
    if shutil.which("pdftotext"):
        text = subprocess.check_output(["pdftotext", "-raw", pdf, "-"], encoding="utf-8")
        for name in ("*V:", "Max_IO & co", r"\input{x}", "100%"):
            assert name in text


def test_pdflatex_takes_every_phonetic_letter_and_mark(tmp_path):
    codes = [*range(0x20, 0x400), *range(0x1D00, 0x1DC0), *range(0x2010, 0x2300)]
    (path := tmp_path / "t.tex").write_text(document(escape(f"a{chr(c)}") for c in codes), "utf-8")
    assert compiled("pdflatex", path).exists()


def test_fatal_marks_and_shading_follow_the_hierarchy(tmp_path):
    rows = [["", "", "", "B", "A"], ["x", "loser", 0, 0, 3], ["", "winner", 1, 1, 1]]
    export(rows, tmp_path / "t.tex")
    lines = (tmp_path / "t.tex").read_text("utf-8").splitlines()
    assert [line.split(r" \\")[0] for line in lines if "&" in line] == [
        r"\multicolumn{2}{|l||}{/x/} & A & B",
        r"\ding{43} & winner & * & *",
        r" & loser & **!* & \cellcolor{black!12}",
    ]


def test_weights_add_harmony_and_probability(tmp_path):
    rows = [["", "", "", "B", "A"], ["x", "a", 1, 0, 0.5], ["", "b", 0, 3, 0]]
    export(rows, tmp_path / "t.tex", strategy="MaximumEntropy", values={"A": 2, "B": 1})
    lines = (tmp_path / "t.tex").read_text("utf-8").splitlines()
    assert [line.split(r" \\")[0].split(" & ")[-4:] for line in lines if "&" in line] == [
        ["A", "B", "$H$", "$p$"],
        ["$2$", "$1$", "", ""],
        ["$-0.5$", "", "$-1$", "0.881"],
        ["", "$-3$", "$-3$", "0.119"],
    ]
    assert compiled("pdflatex", tmp_path / "t.tex").exists()
