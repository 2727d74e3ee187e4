"""What the columns of a class list are called in the exports of school systems."""

from screening.imports.rosters.reading.columns import Field

STUDENT_ID = Field(
    "student_id",
    "Student ID",
    "student id, pupil id, child id, learner id, student number, student no, student num, local id,"
    "local student id, sis id, sis user id, sourced id, admission number, admission no, admissions number,"
    "admission id, admn no, adm no, adno, ad no, perm id, permanent id, other id, student code,"
    "pupil number, pupil no, pupil reference, id number, id no, student unique id, mis id, arbor student id,"
    "person id, school id number, scholar number, scholar no, gr no, gr number, registration number,"
    "registration no, enrolment number, enrollment number, enrolment no, enrollment no, upn,"
    "unique pupil number, scn, state id, state student id, state student number, ssid, sasid, lasid, osis,"
    "oen, nsn, pen, local id number, local student number, state id number, district id, admission num,"
    "admn number, adm number, reg no, regn no, regd no, general register no, pen no, pen number,"
    "permanent education number, emis no, emis id, srn, sats id, apaar id, external id, id",
)
GIVEN_NAME = Field(
    "given_name",
    "First name",
    "given name, given names, first name, first names, forename, forenames, legal forename,"
    "legal first name, legal given name, name first, first, fname, first nm, christian name, given, given 1,"
    "preferred forename, preferred first name, preferred given name, chosen name, prénom, vorname, nombre",
)
FAMILY_NAME = Field(
    "family_name",
    "Last name",
    "family name, last name, surname, legal surname, legal last name, legal family name, last, lname,"
    "name last, last nm, last surname, preferred surname, preferred last name, nom de famille, nachname,"
    "apellido, apellidos, nom",
)
FAMILY_NAME_FIRST = (
    "last first, last first middle, last name first name, surname forename, surname first name,"
    "legal surname forename, legal last first, family name given name, surname and forename,"
    "name last first, name lf, name lfm, sortable name"
)
FULL_NAME = Field(
    "full_name",
    "Whole name, in one column",
    f"full name, legal name, legal full name, full legal name, {FAMILY_NAME_FIRST}, name 2, name 1, name,"
    "names, forename surname, first last, first and last name, name of student, name of the student,"
    "name of pupil, name of child, name of the child, name of the pupil, name of students,"
    "name of the students, candidate name, name of candidate, name of the candidate, display name, student,"
    "students, pupil, pupils, child, children, learner",
)
BIRTH_DATE = Field(
    "birth_date",
    "Date of birth",
    "birth date, date of birth, dob, birthday, born, birth dt, bdate, date de naissance, geburtsdatum,"
    "fecha de nacimiento, bday, date of birth in figures",
)
SCHOOL = Field(
    "school",
    "School",
    "school name, school, current school, campus name, campus, building name, building, site name, site,"
    "establishment name, establishment, school local id, school code, school id, school number,"
    "school sis id, school urn",
)
CLASS = Field(
    "class",
    "Class",
    "class, class name, homeroom, homeroom name, home room number, homeroom code, home group, home class,"
    "reg group, registration group, registration form, registration class, reg, registration, form group,"
    "form class, tutor group, roll class, roll group, advisory, classroom, class section, class and section,"
    "reg form, reg form this academic year, registration form this academic year, class sec, class and sec,"
    "class div, class division, class and division, std div, std and div, std sec, grade section,"
    "grade and section, form, hr, hmrm, room, room number, room no, class code, klasse, classe, clase",
)
TEACHER_EMAIL = Field(
    "teacher_email",
    "Teacher's email",
    "teacher email, teachers email, teacher email address, class teacher email, homeroom teacher email,"
    "tutor email, form tutor email, staff email, instructor email, advisor email",
)
# Most of their names are recognised by `parent_columns`.
PARENT_EMAILS = (
    Field("parent_email", "Parent's email", "parent email"),
    *(Field(f"parent_email_{n}", f"Parent's email {n}", f"parent {n} email") for n in (2, 3, 4)),
)

ROSTER_FIELDS = (
    STUDENT_ID,
    GIVEN_NAME,
    FAMILY_NAME,
    FULL_NAME,
    BIRTH_DATE,
    Field("birth_day", "Day of birth, if the date is in three columns", "day of birth"),
    Field("birth_month", "Month of birth", "month of birth"),
    Field("birth_year", "Year of birth", "year of birth"),
    Field(
        "sex",
        "Sex",
        "sex, legal sex, gender, legal gender, gender code, sex code, m/f, boy/girl, b/g, sexe,geschlecht",
    ),
    Field(
        "year_group",
        "Year group",
        "year group, year level, grade level, grade, current grade, grd, gr, nc year,"
        "national curriculum year, curriculum year, year taught in, year taught in code, year, yr, grades,"
        "standard, std, year group this academic year",
    ),
    SCHOOL,
    CLASS,
    Field(
        "subject_class",
        "Subject class, if there is no class",
        "section name, teaching group, course name, course title, course, subject, set, group name, group",
    ),
    Field("section", "Section, added to the class", "section, section number, division, div, sec, stream"),
    Field(
        "teacher_name",
        "Teacher's name",
        "teacher name, teachers name, teacher, class teacher, homeroom teacher, homeroom teacher name,"
        "hr teacher, form tutor, reg tutor, tutor, instructor, advisor",
    ),
    Field("teacher_given_name", "Teacher's first name", "teacher first name, teacher forename"),
    Field("teacher_family_name", "Teacher's last name", "teacher last name, teacher surname"),
    TEACHER_EMAIL,
    Field(
        "status",
        "Status (active or left)",
        "enroll status, enrollment status, enrolment status, status, active, is active, on roll, enrolled,"
        "enrol status",
    ),
    Field(
        "left_on",
        "Leaving date",
        "leaving date, date of leaving, dol, leave date, date left, left on, exit date, withdrawal date,"
        "withdraw date, date of withdrawal, date withdrawn, date of exit, date of leaving school, tc date,"
        "date of tc, tc issue date",
    ),
    Field(
        "consent",
        "Consent to screening (yes or no)",
        "screening consent, consent to screening, consent for screening, consent, parental consent,"
        "parent consent, consent given",
    ),
    Field("opted_out", "Opted out of screening (yes or no)", "screening opt out, opted out of screening"),
    Field("role", "Role (student or adult)", "role, user type, person type"),
    *PARENT_EMAILS,
    Field(
        "home_language",
        "Language at home",
        "correspondence language, communication language, contact language, parent language,"
        "preferred language, home language, language at home, language spoken at home, family language,"
        "home lang, primary language, mother tongue, native language",
    ),
)
