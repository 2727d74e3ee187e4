import re
from io import BytesIO

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.template import Context, Template
from django.template.loader import render_to_string
from django.urls import reverse
from PIL import Image

from screening.casework.support import documents
from screening.models.schools import School, SchoolLogo
from tests.support.plans import save_plan


def picture(kind="PNG", size=(1200, 1200), mode="RGB", **options):
    Image.new(mode, size).save(file := BytesIO(), kind, **options)
    return file.getvalue()


@pytest.fixture
def save(world, signed_in):
    def post(logo=None, **fields):
        files = {"logo": SimpleUploadedFile("logo.png", logo)} if logo else {}
        typed = {"address": "1 <Oak> Road", "phone": "01632 960001", **fields, **files}
        response = signed_in(world.admin).post(reverse("schools:letterhead", args=[world.school.pk]), typed)
        world.school.refresh_from_db()
        return response

    return post


@pytest.mark.parametrize(
    ("kind", "mode"), [("PNG", "RGBA"), ("PNG", "I;16"), ("JPEG", "CMYK"), ("GIF", "P"), ("WEBP", "RGB")]
)
def test_only_the_pixels_of_a_logo_are_kept(world, signed_in, save, kind, mode):
    save(picture(kind, mode=mode, comment=b"hidden") + b"hidden")
    served = signed_in(world.teacher).get(
        reverse("schools:logo", args=[world.school.pk, world.school.logo_digest])
    )
    stored = Image.open(BytesIO(served.content))
    assert (served["Content-Type"], stored.format, stored.size) == ("image/png", "PNG", (200, 200))
    assert b"hidden" not in served.content


@pytest.mark.parametrize(
    ("make", "why"),
    [
        (lambda: b'<svg xmlns="http://www.w3.org/2000/svg"/>', "cannot be read"),
        (lambda: picture()[:200], "cannot be read"),
        (lambda: picture() + bytes(10 * 2**20), "at most 10 MB"),
        (lambda: picture(size=(6000, 6000), mode="1"), "25 million pixels"),
    ],
)
def test_a_bad_logo_is_refused_and_what_was_typed_is_handed_back(world, save, make, why):
    page = save(make()).text
    assert why in page and "01632 960001" in page
    assert not world.school.phone and not SchoolLogo.objects.exists()


def test_a_logo_stays_until_it_is_replaced_or_removed(world, save):
    save(picture(size=(10, 10)))
    save(picture())
    save(phone="999")
    assert SchoolLogo.objects.get().digest == world.school.logo_digest
    save(remove_logo="on")
    assert not world.school.logo_digest and not SchoolLogo.objects.exists()


def test_the_letterhead_heads_what_is_printed(world, signed_in, save, django_assert_num_queries):
    save(picture())
    case = world.flag()
    for write in (save_plan, documents.save_letter, documents.save_referral):
        write(world.counsellor, case, "Words")
    for reader, route, number in [
        (world.counsellor, "support:plan", case.pk),
        (world.counsellor, "support:letter", case.pk),
        (world.counsellor, "support:referral", case.pk),
        (world.counsellor, "privacy:record", case.student_id),
        (world.counsellor, "casework:case", case.pk),
        (world.counsellor, "casework:student", case.student_id),
        (world.teacher, "support:shared_plan", case.plan.pk),
        (world.admin, "consent:notice", world.school.pk),
    ]:
        page = signed_in(reader).get(reverse(route, args=[number])).text
        assert "1 &lt;Oak&gt; Road" in page and world.school.logo_digest in page, route
    with django_assert_num_queries(0):
        render_to_string("schools/letterhead.html", {"school": world.school})


def test_a_sheet_about_every_school_names_them_and_has_only_a_logo_that_all_use(world, save):
    def sheet(owner=None):
        return Template("{% printed_letterhead owner %}").render(Context({"owner": owner}))

    save(picture())
    School.objects.create(name="Ash Primary")
    assert "Ash Primary, " in sheet() and world.school.name in sheet() and "<img" not in sheet()
    assert "Ash" not in sheet(world.teacher) and "<img" in sheet(world.teacher)
    School.objects.update(logo_digest=world.school.logo_digest)
    School.objects.bulk_create(School(name=name, logo_digest=world.school.logo_digest) for name in "ABCDEF")
    assert f"{School.objects.count()} schools" in sheet() and "<img" in sheet()


def test_every_template_with_a_print_button_has_the_letterhead():
    sources = {
        path.relative_to(folder).as_posix(): path.read_text()
        for folder in [settings.BASE_DIR / "templates"]
        for path in folder.rglob("*.html")
    }

    def has_letterhead(name):
        included = re.findall(r'{% include "([^"]+)"', sources[name])
        heirs = [each for each, source in sources.items() if f'{{% extends "{name}"' in source]
        return (
            name == "schools/letterhead.html"
            or "{% printed_letterhead" in sources[name]
            or any(has_letterhead(each) for each in included if each != name)
            or bool(heirs and all(map(has_letterhead, heirs)))
        )

    printed = [name for name, source in sources.items() if "data-print" in source]
    # Two pages are handed their sheets ready made.
    printed = {*printed, "paper/class_sheet.html", "paper/full_sheet.html", "consent/letter.html"}
    printed -= {"paper/print.html", "consent/letters.html"}
    assert len(printed) > 5
    assert [name for name in printed if not has_letterhead(name)] == []
