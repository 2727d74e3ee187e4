"""Each Request becomes an invitation with the same number, a link if it had one, and a reply if answered."""

from typing import Any

from django.conf import settings
from django.db import migrations, models
from django.db.models import CASCADE, PROTECT, RESTRICT, SET_NULL
from django.utils import timezone

_IMPACT = ("learning", "friendships", "daily_life", "six_months", "known_six_weeks")
_REPLY = ("answered_at", "checklist_id", "not_known", *_IMPACT, "comment")
_LINK = ("token_hash", "expires_at")
_YES_NO_UNSURE = [("yes", "Yes"), ("no", "No"), ("unsure", "Not sure")]


def part(apps: Any, editor: Any) -> None:
    invitations, links, replies = _tables(apps, editor)
    for old in invitations.exclude(token_hash="").annotate(student_id=models.F("case__student")):
        link = links.create(student_id=old.student_id, revoked_at=old.revoked_at, **_values(old, _LINK))
        invitations.filter(pk=old.pk).update(link=link)
    answered = invitations.exclude(answered_at=None)
    replies.bulk_create((replies.model(invitation=old, **_values(old, _REPLY)) for old in answered), 500)
    _check_foreign_keys_now(editor)


def join(apps: Any, editor: Any) -> None:
    invitations, links, replies = _tables(apps, editor)
    for link in links:
        invitations.filter(link=link).update(**_values(link, _LINK))
    for reply in replies:
        invitations.filter(pk=reply.invitation_id).update(**_values(reply, _REPLY))
    _check_foreign_keys_now(editor)


def _tables(apps: Any, editor: Any) -> list[Any]:
    names = ("RaterInvitation", "ParentLink", "Reply")
    return [apps.get_model("screening", name).objects.using(editor.connection.alias) for name in names]


def _values(row: Any, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names}


def _check_foreign_keys_now(editor: Any) -> None:
    """PostgreSQL will not alter a table with checks pending, and one transaction cannot be left half done."""
    if editor.connection.vendor == "postgresql":
        editor.connection.check_constraints()


def _id() -> tuple[str, models.Field]:
    return "id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")


class Migration(migrations.Migration):
    dependencies = [("screening", "0010_overruled_withdrawals")]
    operations = [
        migrations.RemoveConstraint("request", "one_link_per_token"),
        migrations.RenameModel("Request", "RaterInvitation"),
        migrations.AlterField(
            "raterinvitation",
            "case",
            models.ForeignKey("screening.case", CASCADE, related_name="invitations"),
        ),
        migrations.AlterField("raterinvitation", "opens_on", models.DateField()),
        migrations.CreateModel(
            "ParentLink",
            [
                _id(),
                ("student", models.ForeignKey("screening.student", CASCADE, related_name="parent_links")),
                ("token_hash", models.CharField(max_length=64, unique=True)),
                ("expires_at", models.DateTimeField()),
                ("revoked_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.AddField(
            "raterinvitation",
            "link",
            models.OneToOneField("screening.parentlink", RESTRICT, null=True, related_name="invitation"),
        ),
        migrations.CreateModel(
            "Reply",
            [
                _id(),
                (
                    "invitation",
                    models.OneToOneField("screening.raterinvitation", CASCADE, related_name="reply"),
                ),
                ("answered_at", models.DateTimeField()),
                (
                    "checklist",
                    models.OneToOneField("screening.checklist", SET_NULL, null=True, related_name="reply"),
                ),
                ("not_known", models.BooleanField(default=False)),
                *(
                    (name, models.CharField(max_length=6, choices=_YES_NO_UNSURE, blank=True))
                    for name in _IMPACT
                ),
                ("comment", models.TextField(blank=True)),
            ],
        ),
        migrations.RunPython(part, join),
        *(migrations.RemoveField("raterinvitation", name.removesuffix("_id")) for name in (*_LINK, *_REPLY)),
        migrations.CreateModel(
            "SetAside",
            [
                _id(),
                (
                    "student",
                    models.ForeignKey("screening.student", CASCADE, related_name="answers_set_aside"),
                ),
                (
                    "reply",
                    models.OneToOneField("screening.reply", CASCADE, null=True, related_name="set_aside"),
                ),
                (
                    "checklist",
                    models.OneToOneField("screening.checklist", CASCADE, null=True, related_name="set_aside"),
                ),
                ("by", models.ForeignKey(settings.AUTH_USER_MODEL, PROTECT, related_name="+")),
                ("at", models.DateTimeField(default=timezone.now)),
            ],
        ),
        migrations.AddField("disclosure", "copy", models.JSONField(null=True)),
    ]
