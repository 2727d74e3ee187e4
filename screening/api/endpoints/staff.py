from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_serializer
from rest_framework import serializers
from rest_framework.mixins import ListModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from screening.access import scope
from screening.api.fields import Id
from screening.api.filters import ListFilters, StrictFilter
from screening.api.viewsets import ApiViewSet
from screening.models.accounts import Role, User


@extend_schema_serializer(many=False)
class MeSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="user.pk")
    name = serializers.CharField(source="user.name")
    email = serializers.CharField(source="user.email")
    roles = serializers.ListField(child=serializers.ChoiceField([role.value for role in Role]))
    can_change = serializers.BooleanField(source="token.can_change", help_text="False for a read-only token.")
    expires_at = serializers.DateTimeField(source="token.expires_at")


@extend_schema(tags=["Staff"], filters=False)
class MeViewSet(ApiViewSet):
    serializer_class = MeSerializer
    read_roles = []
    is_list = False

    def list(self, request: Request) -> Response:
        """See whose token this is"""
        roles = sorted(self.user.roles)
        return Response(MeSerializer({"user": self.user, "roles": roles, "token": request.auth}).data)


class PersonSerializer(serializers.ModelSerializer):
    class Meta:
        model = User
        fields = ["id", "name", "email", "is_active"]


class StaffFilters(ListFilters):
    counsellor_at = StrictFilter(Id(help_text="A school."), "counselled_schools")
    leader_at = StrictFilter(Id(help_text="A school."), "led_schools")
    is_active = StrictFilter(serializers.BooleanField())


@extend_schema(tags=["Staff"])
class StaffViewSet(ListModelMixin, ApiViewSet):
    """A counsellor gets the counsellors of their own schools, who can own cases."""

    queryset = User.objects.none()
    serializer_class = PersonSerializer
    filterset_class = StaffFilters
    read_roles = [Role.ADMIN, Role.COUNSELLOR]

    def get_queryset(self) -> QuerySet[User]:
        if self.user.is_admin:
            return User.objects.all()
        colleagues = User.objects.filter(counselled_schools__in=scope.schools_counselled(self.user))
        return User.objects.filter(pk__in=colleagues)
