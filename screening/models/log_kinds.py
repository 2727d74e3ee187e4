"""Every kind of log entry, with its sentence. Entries keep a kind's value for good, so none may change."""

from enum import StrEnum
from typing import Self

from rules.wording import gettext_noop as _

_ADMINS_SEE_STUDENT = True


class Kind(StrEnum):
    """A stored value, its sentence where that differs, and whether admins are told which student it names."""

    sentence: str
    admins_see_student: bool

    def __new__(cls, value: str, sentence: str = "", admins_see_student: bool = False) -> Self:
        kind = str.__new__(cls, value)
        kind._value_, kind.sentence, kind.admins_see_student = value, sentence or value, admins_see_student
        return kind

    # The records about a student that admins keep.
    ROSTER_ENTRY = "roster entry", _("roster entry"), _ADMINS_SEE_STUDENT
    CONSENT = "consent", _("consent"), _ADMINS_SEE_STUDENT
    CONSENT_LETTER = "consent letter", _("consent letter"), _ADMINS_SEE_STUDENT
    HOLD = "hold placed", _("hold placed"), _ADMINS_SEE_STUDENT
    HOLD_LIFTED = "hold lifted", _("hold lifted"), _ADMINS_SEE_STUDENT
    PARENT_ADDRESSES = "parent addresses", _("parents' email addresses"), _ADMINS_SEE_STUDENT
    CONSENT_EMAIL = "consent email", _("consent link, queued for email"), _ADMINS_SEE_STUDENT
    # The records about a student that are veiled from admins.
    CASE = _("case")
    CASE_NOTE = _("case note")
    CASE_QUEUE = _("case queue")
    CHECKLIST = _("checklist")
    CHECKLIST_HISTORY = _("checklist history")
    CLASS_CHECKLIST = _("class checklist")
    CLASS_LIST = _("class list")
    PAPER_FORM = _("blank form, to print")
    CONCERN = _("concern")
    DISCLOSURE = _("disclosure")
    LETTER = _("letter to parents")
    INBOX = _("list of requests and plans")
    OUTCOME = _("outcome")
    PARENT_LINK = _("parent link")
    GROUP_RESULTS = _("class or year results")
    PAST_RECORDS_IMPORT = _("past records, by import")
    PAST_RECORDS_PREVIEW = _("past records, in a preview")
    PROGRESS_RATINGS = _("progress ratings")
    MEETING = _("team meeting")
    ACTION = _("action on a case")
    RANDOM_SAMPLE = _("random sample")
    REFERRAL_SUMMARY = _("referral summary")
    RESULTS = _("results")
    SECOND_LOOK = _("second look")
    SECOND_LOOK_QUESTIONS = _("second look questions")
    STUDENT = _("student")
    STUDENT_SEARCH = _("student search")
    PLAN_LIST = _("list of support plans")
    SUPPORT_PLAN = _("support plan")
    WHOLE_RECORD = _("whole record")
    # About no student.
    BACKUP = "backup"
    RECOVERY_KEY = "recovery_key", "backups, recovery key made: {label}"
    RECOVERY_KEY_REPLACED = "recovery_key_replaced", "backups, recovery key replaced by: {label}"
    BACKUP_FOLDER = "backup_folder", "backups, second folder set to: {folder}"
    NO_BACKUP_FOLDER = "no_backup_folder", "backups, second folder no longer used"
    RESTORED_TOOK_OVER = "restored_took_over", "backups, restored copy said to be the real site"
    BACKUP_FOLDER_FORGOTTEN = "backup_folder_forgotten", "backups, copies said to be deleted from: {folder}"
    LOG = "log"
    ERASED_ON_REQUEST = "one student's record, on request"
    ROSTER_IMPORT = "roster import"
    ROSTER_PREVIEW = "roster preview"
    TRAINING_RUN = "training run"
    TRAINING_SETTINGS = "training settings"
    SCHOOL = "school", "school: {school}"
    OPT_IN = "opt_in", "consent set to opt-in: {school}"
    OPT_OUT = "opt_out", "consent set to opt-out: {school}"
    NOTICE = "notice", "parent notice, version {version}: {school}"
    BIRTH_DATE_ASKED = "birth_date_asked", "consent letters ask for the date of birth: {school}"
    BIRTH_DATE_NOT_ASKED = "birth_date_not_asked", "consent letters ask for no date of birth: {school}"
    ADDRESS_VOUCHED = "address_vouched", "site address said to work from the internet: {address}"
    TIME_ZONE = "time_zone", "time zone set to {zone}: {school}"
    LANGUAGES = "languages", "languages, dates and paper: {school}"
    ADDRESSES_ON = "addresses_on", "storing of parents' email addresses turned on: {school}"
    ADDRESSES_OFF = "addresses_off", "parents' email addresses deleted, and storing turned off: {school}"
    LETTERHEAD = "letterhead", "letterhead: {school}"
    HOLIDAY = "holiday", "holiday added, {first_day} to {last_day}: {school}"
    NO_HOLIDAY = "no_holiday", "holiday removed, {first_day} to {last_day}: {school}"
    NEW_YEAR = "new_year", "new school year: {school}"
    CLASS = "class", "class: {class_name}"
    CLASSES_CLOSED = "classes_closed", "closed classes: {classes}"
    WINDOW = "window", "window: {window}, {school}"
    WINDOW_CLOSED = "window_closed", "window closed: {window}, {school}"
    WINDOW_REOPENED = "window_reopened", "window reopened: {window}, {school}"
    REPORT = "report", "leaders' report"
    REPORT_FIXED = "report_fixed", "leaders' report, figures fixed: {window}, {school}"
    REMINDERS = "reminders", "reminders queued: {window}, {school}"
    RULES = "rules", "rule set, version {version}"
    RULES_ACTIVATED = "rules_activated", "active rule set, to version {version}"
    RULES_IMPORTED = "rules_imported", "imported rule set, version {version}"
    MERGED = "merged", "student record {former} merged into record {kept}"
    RETENTION = "retention", "retention period in years: {years}"
    NO_RETENTION = "no_retention", "retention period in years: none"
    ONE_DUE = "one_due", "one student's record, after the retention period, unless a case is open"
    MANY_DUE = "many_due", "{count} students' records, after the retention period, unless a case is open"
    INVITATIONS = "invitations", "staff: invitations queued for email for {count}"
    INVITATION_LINKS = "invitation_links", "staff: invitations made as links for {count}"
    SYNC_SET_UP = "sync_set_up", "nightly sync, set up: {host}"
    SYNC_CHANGED = "sync_changed", "nightly sync, settings changed: {host}"
    SYNC_PAUSED = "sync_paused", "nightly sync, paused: {host}"
    SYNC_RESUMED = "sync_resumed", "nightly sync, resumed: {host}"
    SYNC_REMOVED = "sync_removed", "nightly sync, removed: {host}"
    SYNC_STARTED = "sync_started", "nightly sync, run started: {host}"
    SYNC_STOPPED = "sync_stopped", "nightly sync, run stopped: {host}"
    SYNC_FAILED = "sync_failed", "nightly sync, run failed: {host}"
    SYNC_WAITING = "sync_waiting", "nightly sync, fetched, not applied: {host}"
    SYNC_APPLIED = "sync_applied", "nightly sync, run applied: {host}"
    SYNC_AGREED = "sync_agreed", "nightly sync, preview accepted: {host}"
    MAIL_SET_UP = "mail_set_up", "email, set up: {sender} through {host}"
    MAIL_CHANGED = "mail_changed", "email, settings changed: {sender} through {host}"
    MAIL_OFF = "mail_off", "email, turned off: {sender} through {host}"
    # About a member of staff. Their address is a label; their number lasts.
    ADDED = "added", "staff {staff} ({email}): added"
    RENAMED = "renamed", "staff {staff} ({email}): name changed"
    NEW_EMAIL = "new_email", "staff {staff} ({email}): email changed to {new_email}"
    LEFT = "left", "staff {staff} ({email}): marked as left"
    BROUGHT_BACK = "brought_back", "staff {staff} ({email}): brought back"
    FIRST_ADMIN = "first_admin", "staff {staff} ({email}): made the first admin"
    ADMIN = "admin", "staff {staff} ({email}): made an admin"
    NOT_ADMIN = "not_admin", "staff {staff} ({email}): no longer an admin"
    COUNSELLOR = "counsellor", "staff {staff} ({email}): made a counsellor at {school}"
    NOT_COUNSELLOR = "not_counsellor", "staff {staff} ({email}): no longer a counsellor at {school}"
    LEADER = "leader", "staff {staff} ({email}): made a leader at {school}"
    NOT_LEADER = "not_leader", "staff {staff} ({email}): no longer a leader at {school}"
    CLASS_TEACHER = "class_teacher", "staff {staff} ({email}): made class teacher of {class_name}, {school}"
    CO_TEACHER = "co_teacher", "staff {staff} ({email}): made co-teacher of {class_name}, {school}"
    SUBJECT_TEACHER = (
        "subject_teacher",
        "staff {staff} ({email}): made subject teacher of {class_name}, {school}",
    )
    NOT_TEACHER = "not_teacher", "staff {staff} ({email}): no longer teaches {class_name}, {school}"
    INVITATION = "invitation", "staff {staff} ({email}): invitation queued for email"
    INVITATION_LINK = "invitation_link", "staff {staff} ({email}): invitation link made"
    RESET = "reset", "staff {staff} ({email}): password reset queued for email"
    RESET_LINK = "reset_link", "staff {staff} ({email}): password reset link made"
    PASSWORD = "password", "staff {staff} ({email}): chose a password"
    LINKED = "linked", "staff {staff} ({email}): linked to {provider}"
    UNLINKED = "unlinked", "staff {staff} ({email}): single sign-on unlinked"
    TWO_STEP_ON = "two_step_on", "staff {staff} ({email}): two-step sign-in turned on"
    TWO_STEP_OFF = "two_step_off", "staff {staff} ({email}): two-step sign-in turned off"
    TWO_STEP_RESET = "two_step_reset", "staff {staff} ({email}): two-step sign-in reset"
    RECOVERY_CODES = "recovery_codes", "staff {staff} ({email}): new recovery codes made"
    TOKEN_MADE = "token_made", "staff {staff} ({email}): made API token {token}"
    TOKEN_REVOKED = "token_revoked", "staff {staff} ({email}): revoked API token {token}"
    # Only in entries from earlier releases.
    REMINDERS_SENT = "reminders_sent", "reminders sent: {window}, {school}"
    ONE_EXPIRED = "one_expired", "one student's record, after the retention period"
    MANY_EXPIRED = "many_expired", "{count} students' records, after the retention period"
    INVITATIONS_SENT = "invitations_sent", "staff: invitations emailed for {count}"
    INVITATION_SENT = "invitation_sent", "staff {staff} ({email}): invitation emailed"
    RESET_SENT = "reset_sent", "staff {staff} ({email}): password reset emailed"
    VERBATIM = "verbatim", "{text}"


ADMINISTRATIVE = tuple(kind for kind in Kind if kind.admins_see_student)
