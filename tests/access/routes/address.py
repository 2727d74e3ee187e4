from screening.web.setup.address import address_code
from tests.access.route import ADMIN, PUBLIC, Route

ROUTES = {
    "setup:address": Route(ADMIN),
    "setup:vouch": Route(ADMIN),
    "visit": Route(PUBLIC, lambda world: {"code": address_code()}),
}
