"""Small problem sets, in invented words."""


def table(headings, rows):
    """Rows are separated by bars and cells by spaces. A full stop is a gap."""
    cells = [["" if word == "." else word for word in row.split()] for row in rows.split("|")]
    return [["stem", *headings.split()], *([f"r{n}", *row] for n, row in enumerate(cells, 1))]


DEVOICING = table(
    "_ _-PL",
    "lap laba|mot moda|sik siɡa|rus ruza|tep tepa|kat kata|bok boka|dis disa|pal pala|sun suna"
    "|nit nida|. tuba",
)
EPENTHESIS = table(
    "_ _-PL",
    "lo loz|mal malz|nab nabz|rid ridz|kap kaps|tut tuts|lik liks|mus musiz|raz raziz|piʃ piʃiz"
    "|sun sunz|kant kants|. kosiz",
)
HARMONY = table(
    "_ _-PL _-PL-LOC",
    "tol tolmak tolmakta|kur kurmak kurmakta|san sanmak sanmakta|til tilmek tilmekte"
    "|ker kermek kermekte|pyr pyrmek pyrmekte|søl sølmek sølmekte|pun . punmakta|nes nesmek .",
)
NASAL_PREFIX = table(
    "bare mine",
    "pala ampala|bolo ambolo|tima antima|duka anduka|kona aŋkona|ɡeta aŋɡeta|ila anila|osi anosi"
    "|kemi .",
)
HIATUS = table(
    "_-A _-B _-C",
    "kalam kalis kalte|potam potis potte|sumam sumis sumte|tulom tulos tulote|minem mines minete"
    "|karum karus karute|purem pures .",
)
ALLOPHONES = table(
    "_ DEF-_",
    "bola laβola|dama laðama|buki laβuki|duna laðuna|pala lapala|tela latela|mesa lamesa"
    "|bimo .|. laðiko",
)
