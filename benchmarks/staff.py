"""A staff meeting signing in from one address, and inviting everyone in a simulated district at once."""

import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.district import PASSWORD, open_district

MEETING = 60
WEB_THREADS = 8


def main() -> None:
    open_district(100_000)

    from django.conf import settings
    from django.contrib.auth.hashers import make_password
    from django.test import Client

    from screening.models.accounts import User
    from screening.models.mail import QueuedMail
    from screening.models.schools import SchoolClass

    admin = Client(SERVER_NAME="localhost")
    admin.force_login(User.objects.get(email="admin@district.example"))
    print(f"{User.objects.count():,} staff and {SchoolClass.objects.count():,} classes (simulated)")

    def sign_in(number: int) -> bool:
        client, email = Client(SERVER_NAME="localhost"), f"teacher{number}@district.example"
        client.post("/accounts/login/", {"login": email, "password": "a typo"})
        return client.post("/accounts/login/", {"login": email, "password": PASSWORD}).status_code == 302

    start = time.perf_counter()
    with ThreadPoolExecutor(WEB_THREADS) as pool:
        signed_in = sum(pool.map(sign_in, range(1, MEETING + 1)))
    seconds = time.perf_counter() - start
    print(f"One address, a typo each: {signed_in} of {MEETING} signed in (target: all), in {seconds:.1f} s")

    User.objects.filter(is_admin=False).update(password=make_password(None), last_login=None)
    settings.MAIL_CONFIGURED = True
    start = time.perf_counter()
    admin.post("/staff/invite/", {"how": "email"})
    print(f"{QueuedMail.objects.count():,} invitations queued in {time.perf_counter() - start:.2f} s")


if __name__ == "__main__":
    main()
