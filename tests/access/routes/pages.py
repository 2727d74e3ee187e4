from tests.access.route import PUBLIC, STAFF, Route

ROUTES = {
    "home": Route(STAFF),
    "session": Route(STAFF),
    "signed_in_again": Route(STAFF),
    "account_login": Route(PUBLIC),
    "account_logout": Route(PUBLIC),
}
