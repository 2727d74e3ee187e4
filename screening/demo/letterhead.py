"""The fictional school's letterhead."""

from io import BytesIO

from PIL import Image, ImageDraw

from screening.models.accounts import User
from screening.models.schools import School
from screening.schools.letterhead import encode_logo, save_letterhead


def add_letterhead(admin: User, school: School) -> None:
    crest = Image.new("RGBA", (600, 600))
    draw = ImageDraw.Draw(crest)
    draw.ellipse((0, 0, 599, 599), fill="#1c6638")
    draw.text((300, 300), "WB", fill="white", anchor="mm", font_size=260)
    crest.save(file := BytesIO(), "PNG")
    file.seek(0)
    save_letterhead(admin, school, "12 Mill Lane, Exampleton EX0 0AA", "01632 960123", encode_logo(file))
    school.refresh_from_db()
