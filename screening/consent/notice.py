"""The parent notice: a first part that a school may rewrite, and a second that follows its settings.

Both are plain text, in which a line that starts with `# ` is a heading and one with `- ` is part of a list.
"""

import hashlib
import json
from collections.abc import Mapping

from django.db import transaction
from django.utils.translation import get_language, gettext_lazy, ngettext
from django.utils.translation import gettext as _

from rules.items import ITEMS
from screening.audit import log
from screening.languages import is_english, written_in
from screening.models.accounts import User
from screening.models.consent import NoticeVersion, Wording
from screening.models.privacy import Retention
from screening.models.schools import School
from screening.refusal import Stale
from screening.schools.locks import lock_roster

ANSWER_WORDS = {
    "both": gettext_lazy("Yes to the checklist, and yes to improving the rules."),
    "screening": gettext_lazy("Yes to the checklist, but no to improving the rules."),
    "no": gettext_lazy("No. Do not fill in the checklist for my child."),
}


def current_version(school: School) -> NoticeVersion:
    standard = NoticeVersion(school=school, number=0, language=school.language, texts={})
    return school.notice_versions.order_by("number").last() or standard


def standard_text(language: str) -> str:
    with written_in(language):
        return "\n\n".join(
            [
                _(
                    "We would like teachers to fill in a short checklist about each child. It helps us to "
                    "notice children who may need help with attention or activity. Some may have ADHD "
                    "(attention deficit hyperactivity disorder). Your child does not take a test or miss a "
                    "lesson."
                ),
                "# " + _("What we ask teachers"),
                _("They say which of these your child often does, compared with children of the same age:"),
                "\n".join(f"- {_(item.wording)}" for item in ITEMS),
                "# " + _("What happens next"),
                _(
                    "A computer checks the answers against a set of rules. It may suggest that a school "
                    "counsellor takes a closer look. This is not a diagnosis, and most children who are "
                    "picked out do not have ADHD. A counsellor may also look at a few children chosen at "
                    "random. A person, never the computer, decides on any next step. The counsellor may ask "
                    "what you think, and may suggest help in class or a visit to a doctor."
                ),
            ]
        )


def wording_now(school: School, language: str = "") -> Wording:
    """What a reader of this language is shown today, stored so that an answer can point to it."""
    language, version = language or get_language(), current_version(school)
    with written_in(language, school):
        shown = {
            "school_id": school.pk,
            "version": version.number,
            "language": language,
            "parts": [*_first_part(version, language), [language, _second_part(school)]],
            "answers": {key: str(words) for key, words in ANSWER_WORDS.items()},
        }
    digest = hashlib.sha256(json.dumps(shown).encode()).hexdigest()
    return Wording.objects.get_or_create(digest=digest, defaults=shown)[0]


@transaction.atomic
def save_notice(by: User, school: School, texts: Mapping[str, str], replacing: int) -> None:
    """`texts` are by language. With none, the school goes back to the standard notice."""
    lock_roster()
    before = current_version(school)
    if before.texts == texts:
        return
    if before.number != replacing:
        raise Stale("A colleague has just changed the notice. Save again to replace theirs.", before.number)
    number = before.number + 1
    school.notice_versions.create(number=number, language=school.language, texts=texts, by=by)
    log.record(by, log.Action.CHANGED, log.Kind.NOTICE, version=number, school=school.name)


@transaction.atomic
def set_birth_date_check(by: User, school: School, asks: bool) -> None:
    if School.objects.filter(pk=school.pk).exclude(asks_birth_date=asks).update(asks_birth_date=asks):
        kind = log.Kind.BIRTH_DATE_ASKED if asks else log.Kind.BIRTH_DATE_NOT_ASKED
        log.record(by, log.Action.CHANGED, kind, school=school.name)


def _first_part(version: NoticeVersion, language: str) -> list[list[str]]:
    """The standard translation never stands in for a school's own words, which may say something else."""
    if language in version.texts or version.language not in version.texts:
        return [[language, version.texts.get(language) or standard_text(language)]]
    original = [version.language, version.texts[version.language]]
    if is_english(language) and is_english(version.language):
        return [original]
    return [
        [language, _("The school has not translated the next part. Ask if you would like help.")],
        original,
    ]


def _second_part(school: School) -> str:
    who_sees = [
        _("Your child's teachers and our counsellors see the answers and the result.")
        if school.teachers_see_results
        else _("Your child's teachers see the answers. Only our counsellors see the result."),
        _("We keep a list of who looks."),
    ]
    if years := Retention.objects.values_list("years", flat=True).first():
        erased = ngettext(
            "We erase the record %(years)d year after your child leaves, or later if a counsellor still "
            "needs it.",
            "We erase the record %(years)d years after your child leaves, or later if a counsellor still "
            "needs it.",
            years,
        )
        who_sees.append(erased % {"years": years})
    choice = [
        _("We will include your child unless you tell us not to.")
        if school.is_opt_out
        else _("We will include your child only if you say yes."),
        _("If any parent or carer says no, we follow the no."),
        _("At any time you can change your mind, ask to see your child's record, or ask us to erase it."),
        _("If you have a question, contact %(contact)s.") % {"contact": school.parent_contact}
        if school.parent_contact
        else _("If you have a question, contact the school office."),
    ]
    improving = _(
        "We can also count the answers, and what any later assessment finds, to improve the rules. No names "
        "are used. You can say no to just this part."
    )
    return "\n\n".join(
        ["# " + _("Who sees it"), " ".join(who_sees), improving, "# " + _("Your choice"), " ".join(choice)]
    )
