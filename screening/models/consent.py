from django.conf import settings
from django.db import models
from django.db.models import BooleanField, ExpressionWrapper, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy, gettext_noop

from screening.models.schools import School, Student


class NoticeVersion(models.Model):
    """A school's own words for its notice. Versions are added and never changed."""

    school = models.ForeignKey(School, models.CASCADE, related_name="notice_versions")
    number = models.PositiveIntegerField()
    # The language that the school wrote in. A family whose own has no text is given this one's.
    language = models.CharField(max_length=10)
    # By language. Empty for a return to the standard notice.
    texts = models.JSONField()
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["school", "number"], name="one_notice_per_number")]


class Wording(models.Model):
    """The very words that parents were shown, which settings and translations go on to change."""

    school = models.ForeignKey(School, models.SET_NULL, null=True, related_name="wordings")
    # Of the school's notice; 0 before it has written one.
    version = models.PositiveIntegerField()
    language = models.CharField(max_length=10)
    # The notice's parts, each with its language, and the answers on offer.
    parts = models.JSONField()
    answers = models.JSONField()
    digest = models.CharField(max_length=64, unique=True)

    def __str__(self) -> str:
        notice = f"Version {self.version}" if self.version else "Standard notice"
        return f"{notice}, {dict(settings.LANGUAGES).get(self.language, self.language)}"


class ConsentLetter(models.Model):
    """Lets its holder answer one school's consent question for one student. Its keys are kept as hashes."""

    student = models.ForeignKey(Student, models.CASCADE, related_name="consent_letters")
    school = models.ForeignKey(School, models.SET_NULL, null=True, related_name="+")
    token_hash = models.CharField(max_length=64, unique=True)
    # A link that was not printed has neither of these.
    code_hash = models.CharField(max_length=64, unique=True, null=True, blank=True)
    wording = models.ForeignKey(Wording, models.PROTECT, null=True, related_name="+")
    made_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)
    cancelled_at = models.DateTimeField(null=True)
    wrong_birth_dates = models.PositiveSmallIntegerField(default=0)
    last_wrong_at = models.DateTimeField("last wrong birth date", null=True)


class ConsentRecord(models.Model):
    """What a parent said on a date. The answer is never changed; `standing` says which record holds."""

    class Source(models.TextChoices):
        SCHOOL = "school", gettext_noop("Entered by the school")
        ONLINE = "online", gettext_noop("Online")
        SLIP = "slip", gettext_noop("Paper slip")

    class Relationship(models.TextChoices):
        MOTHER = "mother", gettext_lazy("Mother")
        FATHER = "father", gettext_lazy("Father")
        GUARDIAN = "guardian", gettext_lazy("Legal guardian")
        CARER = "carer", gettext_lazy("Other carer")

    student = models.ForeignKey(Student, models.CASCADE, related_name="consent_records")
    dated = models.DateField()
    screening = models.BooleanField()
    training = models.BooleanField()
    # False for a roster's or a teacher's yes to screening, which says nothing of training.
    training_asked = models.BooleanField("asked about training", default=True, db_default=True)
    recorded_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    recorded_at = models.DateTimeField(default=timezone.now)
    source = models.CharField(max_length=10, choices=Source, default=Source.SCHOOL, db_default="school")
    parent_name = models.CharField(max_length=100, blank=True, default="", db_default="")
    relationship = models.CharField(
        max_length=10, choices=Relationship, blank=True, default="", db_default=""
    )
    letter = models.ForeignKey(ConsentLetter, models.SET_NULL, null=True, related_name="+")
    wording = models.ForeignKey(Wording, models.PROTECT, null=True, related_name="answers_given")
    # A slip that was entered by mistake counts for nothing.
    undone_at = models.DateTimeField(null=True)
    # When the office saw that this yes meets a "no", and kept the "no".
    reviewed_at = models.DateTimeField(null=True)

    @property
    def answer(self) -> tuple[bool, bool]:
        """The stricter answer sorts first."""
        return self.screening, self.training


# What a parent may say, by its name in a form: to screening, and to use in training.
ANSWERS = {"both": (True, True), "screening": (True, False), "no": (False, False)}


def _permitted(field: str, prefix: str) -> Q:
    """`prefix` leads to the student from another model."""
    unasked_in_opt_out_school = Q(
        **{f"{prefix}{field}__isnull": True, f"{prefix}school__consent_mode": School.ConsentMode.OPT_OUT}
    )
    return Q(**{f"{prefix}{field}": True}) | unasked_in_opt_out_school


def may_screen_q(prefix: str = "") -> Q:
    return _permitted("screening_consent", prefix)


def may_train_q(prefix: str = "") -> Q:
    return may_screen_q(prefix) & _permitted("training_consent", prefix)


def with_consent(students: QuerySet[Student]) -> QuerySet[Student]:
    """Gives each student `may_screen`."""
    return students.annotate(may_screen=ExpressionWrapper(may_screen_q(), BooleanField()))
