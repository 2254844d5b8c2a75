"""What everyday English words say about a task. Nothing here belongs to one API."""


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


FILLER = _set("""
    a about again also am an and any are as at be been but by called can could d did do does don for from had has have
    he her here him his how i if in into is it its just let like ll m me more much my named need no not now of on one
    only or our out please put re right s she should so some still t than that the their them then there these they this
    those to too up us ve want was we were what when where whether which while who whom whose why will with would you
    your
""")

QUESTION = _set("am any are did do does has have how is was were what when where which who whose why")
"""A sentence that starts with one of these asks for a read."""

VERBS = {
    "read": _set("""
        browse check count describe display download fetch filter find get inspect list look lookup paginate query
        read retrieve search see show tell view
    """),
    "create": _set("""
        add attach book build connect create define enter insert install log make new onboard open post provision
        publish record register reserve save send start store submit upload write
    """),
    "update": _set("""
        activate adjust alter amend assign bump change correct deactivate decrease disable edit enable fix give increase
        lower mark modify move patch raise reduce rename replace set switch turn update
    """),
    "delete": _set("""
        cancel clean clear delete destroy detach discard disconnect drop erase forget purge release remove retire revoke
        rid trash unlink wipe
    """),
}

PHRASES = {
    "how many": "count",
    "number of": "count",
    "how do i": "",
    "how can i": "",
    "how to": "",
    "give me": "show",
    "get rid": "delete",
    "take down": "delete",
    "throw away": "delete",
    "tear down": "delete",
    "set up": "create",
    "spin up": "create",
    "sign up": "create",
    "pull up": "show",
    "bring up": "show",
    "pull in": "import",
    "kick off": "start",
    "turn off": "disable",
    "turn on": "enable",
    "who am i": "show current user",
    "logged in": "authenticated",
    "signed in": "authenticated",
    "coming up": "upcoming",
    "at once": "bulk",
    "in one go": "bulk",
}

MANY = _set("all batch bulk bunch each every everything many multiple several these those")
LISTING = _set("all filter find get list paginate query search")
"""A path segment of only these words, as in POST /orders/search, names no subject."""

ONE = _set("about detail details single that this")

SYNONYMS = [
    _set(group)
    for group in (
        "bulk batch multiple several bunch",
        "start run trigger launch execute invoke",
        "stop cancel kill abort halt terminate interrupt",
        "pause suspend disable stop",
        "resume unpause continue enable",
        "retry rerun requeue restart",
        "refresh reload sync resync",
        "reset recompute recalculate",
        "download export",
        "import ingest",
        "copy clone duplicate",
        "move transfer send",
        "validate verify",
        "render generate",
        "trace follow",
        "search find filter query",
        "count total",
        "summary overview total",
        "status state",
        "health healthy status ready alive",
        "settings configuration preferences options",
        "history log audit",
        "user profile account",
        "permission access rights privilege",
        "token key credential secret password",
        "type kind model",
        "tag label",
        "note comment memo",
        "image photo picture",
        "file attachment document",
        "job task",
        "notification alert",
        "schedule recurring repeating upcoming cron",
        "latest newest recent last",
        "available free unused spare",
        "vendor supplier manufacturer provider",
        "customer client tenant",
        "transaction payment purchase expense bill pay paid spend spent buy bought",
        "limit cap quota allow maximum",
    )
]
