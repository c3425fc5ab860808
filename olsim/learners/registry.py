"""Learners by name. A learner from outside the package is named `module:Class`."""

from pkgutil import resolve_name

from olsim.learners.base import Learner
from olsim.ot.errors import OlsimError, unknown

LEARNERS = {
    "cd": "olsim.learners.cd:ConstraintDemotion",
    "broihier": "olsim.learners.broihier:Broihier",
    "conservative": "olsim.learners.conservative:Conservative",
    "conservative-store": "olsim.learners.conservative_store:ConservativeStore",
    "mrcd": "olsim.learners.mrcd:Mrcd",
    "bcd": "olsim.learners.bcd:Bcd",
    "lfcd": "olsim.learners.lfcd:Lfcd",
    "restrictive": "olsim.learners.restrictive:Restrictive",
    "idl": "olsim.learners.idl:Idl",
    "gla": "olsim.learners.gla:Gla",
    "gla-calibrated": "olsim.learners.gla_calibrated:CalibratedGla",
    "hg-gla": "olsim.learners.hg_gla:HgGla",
    "maxent": "olsim.learners.maxent:Maxent",
    "cpr-lexical": "olsim.learners.lexical.cpr_lexical:CprLexical",
    "cpr": "olsim.learners.lexical.cpr:Cpr",
    "cpr-online": "olsim.learners.lexical.cpr_online:CprOnline",
    "cpr-search": "olsim.learners.lexical.cpr_search:CprSearch",
    "odl": "olsim.learners.lexical.odl:Odl",
}


def find_learner(name: str) -> type[Learner]:
    if ":" not in name and name not in LEARNERS:
        raise OlsimError(unknown("learner", name, LEARNERS))
    try:
        found = resolve_name(LEARNERS.get(name, name))
    except (ImportError, AttributeError, ValueError, SyntaxError) as error:
        raise OlsimError(f"cannot load the learner '{name}': {error}") from error
    if not (isinstance(found, type) and issubclass(found, Learner)):
        raise OlsimError(f"'{name}' is not a subclass of olsim.Learner")
    return found
