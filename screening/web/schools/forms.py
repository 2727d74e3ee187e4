from typing import Any

from django import forms
from django.conf import settings
from django.db.models import QuerySet
from django.http import QueryDict
from django.utils.translation import gettext_lazy

from screening.languages import Customs, is_english
from screening.models.accounts import User
from screening.models.schools import School, SchoolClass, Student, Teaching
from screening.refusal import Refused
from screening.schools import letterhead
from screening.schools.students import DETAILS
from screening.schools.time_zones import zone_names
from screening.web.accounts.forms import EmailField
from screening.web.pages.forms import DateField, LongSelect, student_search_field


def _zone_choices() -> list[tuple[str, str]]:
    return [(name, name.replace("_", " ")) for name in zone_names()]


class SchoolForm(forms.ModelForm):
    consent_mode = forms.ChoiceField(
        label="Consent",
        choices=School.ConsentMode.choices,
        widget=forms.RadioSelect,
        help_text="Follow your local law and policy. If you are unsure, choose opt-in.",
        error_messages={"required": "Choose opt-in or opt-out."},
    )
    time_zone = forms.ChoiceField(
        required=False,
        widget=LongSelect,
        help_text="It decides when a day ends, and so when a window closes.",
    )

    class Meta:
        model = School
        fields = [
            "name",
            "time_zone",
            "consent_mode",
            "teachers_see_results",
            "year_starts_month",
            "parent_contact",
        ]
        labels = {
            "name": "School name",
            "teachers_see_results": "Show teachers the result of each checklist",
            "year_starts_month": "The oldest children in a year group are born in",
            "parent_contact": "Who parents can ask",
        }
        help_texts = {
            "teachers_see_results": "Untick this, and only counsellors see levels and rules.",
            "year_starts_month": "Counsellors are told when a child is among the youngest in their year.",
            "parent_contact": "A name with a phone number or email address, for the parent notice.",
        }

    def __init__(self, data: QueryDict | None, instance: School | None = None) -> None:
        super().__init__(data, instance=instance)
        zone: Any = self.fields["time_zone"]
        unchosen = [] if self.instance.time_zone else [("", f"Not chosen: {settings.TIME_ZONE} is used")]
        zone.choices = unchosen + _zone_choices()
        is_being_set_up = not (self.instance.consent_mode or self.instance.time_zone)
        zone.widget.attrs["data-offer-zone"] = is_being_set_up and not self.is_bound

    def clean_time_zone(self) -> str:
        """A page that was opened before a zone was chosen does not take it away."""
        return str(self.cleaned_data["time_zone"] or self.instance.time_zone)


class ZoneQuestionForm(forms.Form):
    time_zone = forms.ChoiceField(choices=_zone_choices, widget=LongSelect({"data-offer-zone": True}))

    def __init__(self, schools: list[School]) -> None:
        super().__init__(initial={"time_zone": settings.TIME_ZONE})
        self.schools = schools


def zone_question() -> ZoneQuestionForm | None:
    """For schools/zone_question.html, while any school has no time zone."""
    schools = list(School.objects.filter(time_zone=""))
    return ZoneQuestionForm(schools) if schools else None


class ClassForm(forms.ModelForm):
    class Meta:
        model = SchoolClass
        fields = ["name"]
        labels = {"name": "Class name"}


class TeacherForm(forms.Form):
    email = EmailField(
        label="Email address", widget=forms.EmailInput({"list": "colleagues", "autocomplete": "off"})
    )
    name = forms.CharField(
        max_length=200, required=False, help_text="Needed only for someone who is new here."
    )
    kind = forms.ChoiceField(
        label="Their part in this class",
        choices=Teaching.Kind.choices,
        widget=forms.RadioSelect,
        initial=Teaching.Kind.CLASS_TEACHER,
    )

    def clean(self) -> None:
        email = self.cleaned_data.get("email", "")
        self.known = User.objects.filter(email=email).first()
        if email and not self.known and self.cleaned_data.get("name") == "":
            self.add_error("name", "Nobody has this address yet. Check it, or give their name to add them.")


def _class_field(school: School, required: bool = False) -> forms.ModelChoiceField:
    return forms.ModelChoiceField(
        school.classes.filter(is_active=True),
        label="Class",
        required=required,
        empty_label="Choose a class" if required else "No class yet",
    )


class SexField(forms.ChoiceField):
    def __init__(self) -> None:
        choices = [
            ("", gettext_lazy("Not recorded")),
            *((key, gettext_lazy(text)) for key, text in Student.Sex.choices),
        ]
        super().__init__(label=gettext_lazy("Sex"), choices=choices, required=False)


class StudentForm(forms.ModelForm):
    sex = SexField()

    class Meta:
        model = Student
        fields = DETAILS
        field_classes = {"birth_date": DateField}
        help_texts = {"roster_id": "As in your school's own system, so that a roster import finds them."}


class NewStudentForm(StudentForm):
    different_child = forms.BooleanField(label="No, this is a different child", required=False)

    def __init__(self, data: QueryDict | None, school: School, class_id: str | None) -> None:
        super().__init__(data, instance=Student(school=school), initial={"school_class": class_id})
        self.fields["school_class"] = _class_field(school)


class ReturnForm(forms.Form):
    def __init__(self, *args: Any, school: School) -> None:
        super().__init__(*args)
        self.fields["school_class"] = _class_field(school)


class MoveForm(forms.Form):
    keep_others = forms.BooleanField(label="Keep them in their other classes too", required=False)

    def __init__(self, *args: Any, school: School) -> None:
        super().__init__(*args)
        self.fields["school_class"] = _class_field(school, required=True)
        self.order_fields(["school_class"])


class TransferForm(forms.Form):
    def __init__(self, *args: Any, schools: QuerySet[School]) -> None:
        super().__init__(*args)
        self.fields["school"] = forms.ModelChoiceField(schools, empty_label="Choose a school")


class SearchForm(forms.Form):
    text = student_search_field()


class SchoolSearchForm(SearchForm):
    show = forms.ChoiceField(
        required=False,
        choices=[("", "Current students"), ("unplaced", "Without a class"), ("left", "Leavers")],
    )


class LetterheadForm(forms.Form):
    address = forms.CharField(
        max_length=200, required=False, help_text="On one line, such as 12 Mill Lane, Exeter EX1 2AB."
    )
    phone = forms.CharField(label="Phone number", max_length=40, required=False, widget=forms.TelInput)
    logo = forms.FileField(
        required=False,
        help_text=f"A PNG, JPEG, WebP or GIF of up to {letterhead.LARGEST_LOGO_MB} MB "
        f"and {letterhead.MOST_MEGAPIXELS} million pixels.",
        widget=forms.FileInput({"accept": "image/png,image/jpeg,image/webp,image/gif"}),
    )
    remove_logo = forms.BooleanField(label="Remove the present logo", required=False)

    def __init__(self, data: Any, files: Any, school: School) -> None:
        super().__init__(data, files, initial={"address": school.address, "phone": school.phone})
        if not school.logo_digest:
            del self.fields["remove_logo"]

    def clean_logo(self) -> bytes | None:
        upload = self.cleaned_data["logo"]
        try:
            return letterhead.encode_logo(upload) if upload else None
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None


class LanguagesForm(forms.Form):
    language = forms.ChoiceField(
        label="The school's usual language",
        choices=settings.LANGUAGES,
        widget=forms.RadioSelect,
        help_text="Letters and emails use it until a family or a teacher has chosen another.",
    )
    offered = forms.MultipleChoiceField(
        label="Languages that families can choose",
        choices=[
            (code, name if is_english(code) else f"{name} (model-translated, unreviewed)")
            for code, name in settings.LANGUAGES
        ],
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Tick at least one language."},
    )
    month_first = forms.TypedChoiceField(
        label="Dates in English",
        choices=[(False, "25 Mar 2027"), (True, "Mar 25, 2027")],
        coerce=lambda chosen: chosen == "True",
        widget=forms.RadioSelect,
    )
    paper = forms.ChoiceField(
        label="Paper size",
        choices=[("", "As the printer is set"), *School.Paper.choices],
        required=False,
        widget=forms.RadioSelect,
    )

    def __init__(self, data: QueryDict | None, school: School) -> None:
        super().__init__(data, initial={**Customs.of(school)._asdict(), "offered": school.languages})
