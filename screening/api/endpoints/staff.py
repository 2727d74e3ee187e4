from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from screening.access import scope
from screening.api.endpoint import ADMIN, ANY_TOKEN, COUNSELLOR, Endpoint, listing, reading
from screening.api.fields import Id
from screening.api.paging import Filters
from screening.models.accounts import Role, User


class MeSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="user.pk")
    name = serializers.CharField(source="user.name")
    email = serializers.CharField(source="user.email")
    roles = serializers.ListField(child=serializers.ChoiceField([role.value for role in Role]))
    can_change = serializers.BooleanField(source="token.can_change", help_text="False for a read-only token.")
    expires_at = serializers.DateTimeField(source="token.expires_at")


class Me(Endpoint):
    topic = "Staff"
    shows = MeSerializer

    @reading(ANY_TOKEN)
    def get(self) -> Any:
        """See whose token this is"""
        roles = sorted(self.user.roles)
        return self.shows({"user": self.user, "roles": roles, "token": self.request.auth}).data


class PersonSerializer(serializers.ModelSerializer):
    class Meta:
        model = User
        fields = ["id", "name", "email", "is_active"]


class StaffFilters(Filters):
    counsellor_at = Id(source="counselled_schools", help_text="A school.")
    is_active = serializers.BooleanField()


class StaffList(Endpoint):
    topic = "Staff"
    shows = PersonSerializer

    def records(self) -> QuerySet[User]:
        if self.user.is_admin:
            return User.objects.all()
        colleagues = User.objects.filter(counselled_schools__in=scope.schools_counselled(self.user))
        return User.objects.filter(pk__in=colleagues)

    @listing(ADMIN + COUNSELLOR, StaffFilters)
    def get(self) -> QuerySet[User]:
        """List staff

        A counsellor gets the counsellors of their own schools, who can own cases.
        """
        return self.records()
