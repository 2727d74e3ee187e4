"""Allauth's sign-in, which finds each request's user with a prepared query."""

from allauth.account.auth_backends import AuthenticationBackend
from django.db.models import QuerySet

from screening.models.accounts import User
from screening.models.prepared import Prepared, Slot


@Prepared
def _user(user_id: Slot) -> QuerySet[User]:
    return User.objects.filter(pk=user_id).order_by()


class Backend(AuthenticationBackend):
    def get_user(self, user_id: int) -> User | None:
        user = _user.first(user_id)
        return user if user and self.user_can_authenticate(user) else None
