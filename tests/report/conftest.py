import shutil
from functools import cache

import pytest

import olsim
from tests.report.browsers import ChromiumTab, firefox

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="session")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    if (path := next(found, None)) is None:
        pytest.skip("there is no Chromium on PATH")
    with playwright.sync_playwright() as driver:
        launched = driver.chromium.launch(executable_path=path, args=QUIET)
        yield launched
        launched.close()


@pytest.fixture(scope="session", params=["chromium", "firefox"])
def tab(request, tmp_path_factory):
    if request.param == "chromium":
        page = request.getfixturevalue("browser").new_page()
        yield ChromiumTab(page)
        page.close()
        return
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        pytest.skip("there is no Firefox on PATH")
    with firefox(program, tmp_path_factory.mktemp("profile")) as opened:
        yield opened


@pytest.fixture(scope="session")
def page_of(tmp_path_factory):
    """Each page is written once, so a log must not change after that."""

    @cache
    def written(db, **picked):
        return olsim.write_report(tmp_path_factory.mktemp("page") / "page.html", db=db, **picked)

    return written


@pytest.fixture
def open_page(browser, page_of):
    """Write a report and open it. Any console error or request for another file fails the test."""
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    context.set_default_timeout(10_000)
    problems = []

    def opened(db, link="", **picked):
        path = page_of(db, **picked)
        page = context.new_page()
        own = path.as_uri(), "data:"
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("request", lambda r: r.url.startswith(own) or problems.append(r.url))
        page.goto(path.as_uri() + link)
        return page

    yield opened
    context.close()
    assert not problems


@pytest.fixture(scope="session")
def broihier(tmp_path_factory):
    """Experiment 1 is runs 1 to 3, experiment 2 a sweep of every order. One exploration."""
    folder = tmp_path_factory.mktemp("broihier")
    db = folder / "log.duckdb"
    olsim.run("broihier-cycle", db=db)
    olsim.sweep("broihier-cycle", orders="all", summary_only=True, jobs=1, db=db)
    olsim.explore("broihier-cycle", "broihier", witness=folder / "witness.toml", db=db)
    return db


@pytest.fixture(scope="session")
def awkward_names():
    return ["</script><b>", "$x_1$", "_ʃʒŋ & <!--", "F:{{ 7*7 }}"]


@pytest.fixture(scope="session")
def awkward(tmp_path_factory, awkward_names):
    """Runs, a sweep and an exploration, in which every name could be taken for markup."""
    db = tmp_path_factory.mktemp("awkward") / "log.duckdb"
    ercs = {"<img src=x>": "W L e e", "$\\bad$": "e W L W", "</template>": "W e e L"}
    scenario = {"title": "<i>$t$</i>", "constraints": awkward_names, "ercs": ercs, "budget": 40}
    olsim.run(scenario, ["bcd", "gla"], db=db)
    olsim.sweep(scenario, ["cd"], orders="all", jobs=1, db=db)
    olsim.explore(scenario, "cd", db=db)
    return db


@pytest.fixture(scope="session")
def thirty():
    """A chain of thirty constraints, one of whose links is a disjunction."""
    names = [f"{'F:' * (i % 3 == 0)}Cɲ{i}" for i in range(30)]
    ercs = {f"d{i}": f"{names[i]} >> {names[i + 1]}" for i in range(27)}
    ercs["either"] = f"{names[28]} or {names[29]} >> {names[0]}"
    return {"constraints": names, "ercs": ercs}
