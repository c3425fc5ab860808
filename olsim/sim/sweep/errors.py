from olsim.ot.errors import OlsimError


class WorkersLostError(OlsimError):
    """The work stopped through no fault of the plan, so it can be resumed."""
