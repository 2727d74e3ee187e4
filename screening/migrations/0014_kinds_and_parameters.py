"""The log and each case's history keep a kind and its parameters, where they kept a sentence.

A text takes a kind only if that kind's sentence gives the text back exactly; any other is kept verbatim.
SQLite drops the log's triggers if a migration rebuilds it: such a migration must run UNGUARD, then GUARD.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from functools import cache
from importlib import import_module
from itertools import product
from typing import Any

from django.db import migrations, models

_first = import_module("screening.migrations.0002_append_only_log")
_merges = import_module("screening.migrations.0009_log_follows_a_merge")
UNGUARD = _first.UNGUARD
_GUARD_BEFORE = {vendor: _first.GUARD[vendor] + _merges.ALLOW_MERGES[vendor] for vendor in UNGUARD}
GUARD = {
    vendor: [re.sub(r'(OLD|NEW)\."what"', r'\g<0>, \1."parameters"', each) for each in statements]
    for vendor, statements in _GUARD_BEFORE.items()
}

# These words are the values of their own kinds, so their entries stay as they are.
_OWN_KINDS = (
    "roster entry|consent|hold placed|hold lifted|case|case note|case queue|checklist|checklist history|"
    "class checklist|class list|concern|disclosure|letter to parents|list of requests and plans|outcome|"
    "parent link|past records, by import|past records, in a preview|random sample|referral summary|"
    "results|second look|second look questions|student|student search|support plan|whole record|backup|"
    "log|one student's record, on request|roster import|roster preview|training run|training settings"
)
LOG = {words: words for words in _OWN_KINDS.split("|")} | {
    "school": "school: {school}",
    "opt_in": "consent set to opt-in: {school}",
    "opt_out": "consent set to opt-out: {school}",
    "time_zone": "time zone set to {zone}: {school}",
    "new_year": "new school year: {school}",
    "class": "class: {class_name}",
    "classes_closed": "closed classes: {classes}",
    "window": "window: {window}, {school}",
    "window_closed": "window closed: {window}, {school}",
    "window_reopened": "window reopened: {window}, {school}",
    "reminders": "reminders queued: {window}, {school}",
    "rules": "rule set, version {version}",
    "rules_activated": "active rule set, to version {version}",
    "rules_imported": "imported rule set, version {version}",
    "merged": "student record {former} merged into record {kept}",
    "retention": "retention period in years: {years}",
    "no_retention": "retention period in years: none",
    "one_due": "one student's record, after the retention period, unless a case is open",
    "many_due": "{count} students' records, after the retention period, unless a case is open",
    "invitations": "staff: invitations queued for email for {count}",
    "invitation_links": "staff: invitations made as links for {count}",
    "added": "staff {staff} ({email}): added",
    "renamed": "staff {staff} ({email}): name changed",
    "new_email": "staff {staff} ({email}): email changed to {new_email}",
    "left": "staff {staff} ({email}): marked as left",
    "brought_back": "staff {staff} ({email}): brought back",
    "first_admin": "staff {staff} ({email}): made the first admin",
    "admin": "staff {staff} ({email}): made an admin",
    "not_admin": "staff {staff} ({email}): no longer an admin",
    "counsellor": "staff {staff} ({email}): made a counsellor at {school}",
    "not_counsellor": "staff {staff} ({email}): no longer a counsellor at {school}",
    "class_teacher": "staff {staff} ({email}): made class teacher of {class_name}, {school}",
    "co_teacher": "staff {staff} ({email}): made co-teacher of {class_name}, {school}",
    "subject_teacher": "staff {staff} ({email}): made subject teacher of {class_name}, {school}",
    "not_teacher": "staff {staff} ({email}): no longer teaches {class_name}, {school}",
    "invitation": "staff {staff} ({email}): invitation queued for email",
    "invitation_link": "staff {staff} ({email}): invitation link made",
    "reset": "staff {staff} ({email}): password reset queued for email",
    "reset_link": "staff {staff} ({email}): password reset link made",
    "password": "staff {staff} ({email}): chose a password",
    "linked": "staff {staff} ({email}): linked to {provider}",
    "unlinked": "staff {staff} ({email}): single sign-on unlinked",
    "two_step_on": "staff {staff} ({email}): two-step sign-in turned on",
    "two_step_off": "staff {staff} ({email}): two-step sign-in turned off",
    "two_step_reset": "staff {staff} ({email}): two-step sign-in reset",
    "recovery_codes": "staff {staff} ({email}): new recovery codes made",
    "token_made": "staff {staff} ({email}): made API token {token}",
    "token_revoked": "staff {staff} ({email}): revoked API token {token}",
    "reminders_sent": "reminders sent: {window}, {school}",
    "one_expired": "one student's record, after the retention period",
    "many_expired": "{count} students' records, after the retention period",
    "invitations_sent": "staff: invitations emailed for {count}",
    "invitation_sent": "staff {staff} ({email}): invitation emailed",
    "reset_sent": "staff {staff} ({email}): password reset emailed",
}
# The first that fits is taken, so sentences that begin with a name come last.
EVENTS = {
    "note": "Note",
    "concern": "Concern raised",
    "gathering": "Decision: gather more information",
    "monitoring": "Decision: support in school and monitor",
    "referred": "Decision: refer for assessment",
    "closed": "Decision: close the case",
    "flagged": "A class checklist flagged the student",
    "flag_reopened": "Reopened: a correction brought the flag back",
    "still_flagged": "Answers corrected. They still flag the student",
    "flag_back": "A correction brought the flag back",
    "one_flag_removed": "A correction removed one flag. Another still stands",
    "flag_removed": "A correction removed the flag",
    "withdrawn": "Withdrawn: a correction removed the flag",
    "not_flagged": "A class checklist was filled in, without a flag",
    "reopened": "Reopened",
    "assigned": "Assigned to {owner}",
    "unassigned": "Owner removed",
    "high": "High priority",
    "normal": "Normal priority",
    "low": "Low priority",
    "due": "Due {day}",
    "confirmed": "Outcome recorded: ADHD confirmed",
    "not_confirmed": "Outcome recorded: ADHD not confirmed",
    "outcome_removed": "Outcome removed as a mistake",
    "explanations": "Other explanations updated",
    "plan_saved": "Support plan saved, not shared",
    "plan_unseen": "Support plan saved. No teacher can see it yet",
    "plan_part_shared": "Support plan shared with some teachers",
    "plan_shared": "Support plan shared with teachers",
    "letter_saved": "Letter to parents saved",
    "referral_saved": "Referral summary saved",
    "referral_given": "Referral summary given to {recipient}",
    "merged": "Two records of this student were merged. This case continues case {number} too",
    "merged_away": "Closed: two records of this student were merged. It continues as case {number}",
    "impact_blocked": "Asked {rater} ({obstacle}): impact and duration",
    "checklist_blocked": "Asked {rater} ({obstacle}): second teacher's checklist",
    "re_rating_blocked": "Asked {rater} ({obstacle}): re-rating on {day}",
    "impact_asked": "Asked {rater}: impact and duration",
    "checklist_asked": "Asked {rater}: second teacher's checklist",
    "re_rating_asked": "Asked {rater}: re-rating on {day}",
    "link_made": "Link made for: {rater}",
    "revoked": "Request to {rater} revoked",
    "revoked_at_close": "Request to {rater} revoked: the case was closed",
    "revoked_leaver": "Request to {rater} revoked: {leaver} has left",
    "cancelled": "Re-rating by {rater} on {day} cancelled",
    "cancelled_at_close": "Re-rating by {rater} on {day} cancelled: the case was closed",
    "cancelled_leaver": "Re-rating by {rater} on {day} cancelled: {leaver} has left",
    "set_aside": "Answers from {rater} set aside",
    "put_back": "Answers from {rater} put back",
    "answered": "{rater} answered",
    "not_known": "{rater} does not know the student well enough",
}
# One change to a case's owner, priority and date is up to three sentences, in this order.
_DETAILS = product(("assigned", "unassigned", ""), ("high", "normal", "low", ""), ("due", ""))
_TOGETHER = [kinds for each in _DETAILS if len(kinds := tuple(filter(None, each))) > 1]
_OBSTACLES = {
    "not_invited": "not invited",
    "expired": "invitation expired",
    "invited": "has never signed in",
    "left": "has left",
}
_NUMBERS = ("staff", "token", "version", "count", "years", "former", "kept", "number")
_FORMS = dict.fromkeys(_NUMBERS, "[0-9]+") | {
    "email": r"\S+",
    "zone": r"\S+",
    "day": r"\d+ \w+ \d+",
    "obstacle": "|".join(_OBSTACLES.values()),
}
_READERS: dict[str, Any] = dict.fromkeys(_NUMBERS, int) | {
    "day": lambda words: datetime.strptime(words, "%d %b %Y").date().isoformat(),
    "obstacle": {words: code for code, words in _OBSTACLES.items()}.get,
}


def _in_words(sentences: dict[str, str], kind: str, parameters: dict[str, Any]) -> str:
    words = parameters | {"obstacle": _OBSTACLES.get(parameters.get("obstacle", ""))}
    if "day" in words:
        words["day"] = "{0.day} {0:%b %Y}".format(date.fromisoformat(parameters["day"]))
    sentence = ". ".join(sentences.get(each, "{text}") for each in (kind, *parameters.get("also", ())))
    return sentence.format_map(words)


@cache
def _pattern(*sentences: str) -> re.Pattern[str]:
    escaped = re.escape(". ".join(sentences))
    named = re.sub(r"\\{(\w+)\\}", lambda name: f"(?P<{name[1]}>{_FORMS.get(name[1], '.*?')})", escaped)
    return re.compile(named, re.DOTALL)


def kind_of(text: str, sentences: dict[str, str]) -> tuple[str, dict[str, Any]]:
    for kinds in [*(_TOGETHER if sentences is EVENTS else ()), *zip(sentences)]:
        if found := _pattern(*map(sentences.get, kinds)).fullmatch(text):
            # What looks like a date may be none.
            with suppress(ValueError):
                read = {name: _READERS.get(name, str)(words) for name, words in found.groupdict().items()}
                parameters = read | {"also": list(kinds[1:])} if kinds[1:] else read
                if _in_words(sentences, kinds[0], parameters) == text:
                    return kinds[0], parameters
    return "verbatim", {"text": text}


def _tables(apps: Any) -> Iterator[tuple[Any, dict[str, str]]]:
    yield apps.get_model("screening", "LogEntry"), LOG
    yield apps.get_model("screening", "CaseEvent"), EVENTS


def to_kinds(apps: Any, editor: Any) -> None:
    """Each distinct text is read once, and each table is rewritten in one statement."""
    for model, sentences in _tables(apps):
        texts = model.objects.values_list("what", flat=True).distinct()
        read = [(text, *kind_of(text, sentences)) for text in texts]
        rows = [
            (text, kind, json.dumps(found) if found else None)
            for text, kind, found in read
            if text != kind or found
        ]
        json_type = models.JSONField().db_type(editor.connection)
        editor.execute(f"CREATE TEMP TABLE kinds (words text PRIMARY KEY, kind text, found {json_type})")
        with editor.connection.cursor() as cursor:
            cursor.executemany("INSERT INTO kinds VALUES (%s, %s, %s)", rows)
        editor.execute(
            f"""UPDATE {model._meta.db_table}
            SET (what, parameters) = (SELECT kind, found FROM kinds WHERE words = what)
            WHERE what IN (SELECT words FROM kinds)"""
        )
        editor.execute("DROP TABLE kinds")


def to_sentences(apps: Any, editor: Any) -> None:
    for model, sentences in _tables(apps):
        for pk, kind, parameters in list(model.objects.values_list("pk", "what", "parameters")):
            words = _in_words(sentences, kind, parameters or {})[: model._meta.get_field("what").max_length]
            if words != kind:
                model.objects.filter(pk=pk).update(what=words)


def _running(statements: dict[str, list[str]]) -> Any:
    return lambda apps, editor: [editor.execute(each) for each in statements[editor.connection.vendor]]


class Migration(migrations.Migration):
    dependencies = [("screening", "0013_import_jobs")]
    operations = [
        migrations.RunPython(_running(UNGUARD), _running(_GUARD_BEFORE)),
        migrations.RenameField("caseevent", "summary", "what"),
        migrations.AddField("caseevent", "parameters", models.JSONField(null=True)),
        migrations.AddField("logentry", "parameters", models.JSONField(null=True)),
        migrations.RunPython(to_kinds, to_sentences),
        migrations.RunPython(_running(GUARD), _running(UNGUARD)),
    ]
