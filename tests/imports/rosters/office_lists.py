"""Twenty invented class lists, as offices in the US, England and India keep them, and what each means."""

import io
from datetime import date, datetime

from openpyxl import Workbook

LISTS = {}


def add(name, content, *children):
    """Each child is ID|given|family|birth date|sex|class, with |left after it for one who has left."""
    LISTS[name] = (content.encode() if isinstance(content, str) else content, children)


def workbook(sheets, merged=()):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def web_page(*rows):
    body = "".join(
        "<tr>" + "".join(c if c.startswith("<t") else f"<td>{c}</td>" for c in r) + "</tr>\n" for r in rows
    )
    return f'<html><head><meta charset="utf-8"></head><body><table border="1">{body}</table></body></html>'


add(
    "us-clean.csv",
    """Student ID,First Name,Last Name,Date of Birth,Gender,Grade,Homeroom
40117,Maya,Castellano,03/14/2018,F,3,3A
40123,Owen,Pruitt,11/02/2017,M,3,3A
40131,Jada,Okafor,06/27/2018,F,3,3B
40140,Levi,Brandt,01/09/2018,M,3,3B
""",
    "40117|Maya|Castellano|2018-03-14|F|3A",
    "40123|Owen|Pruitt|2017-11-02|M|3A",
    "40131|Jada|Okafor|2018-06-27|F|3B",
    "40140|Levi|Brandt|2018-01-09|M|3B",
)
add(
    "us-powerschool.txt",
    "ID\tStudent_Number\tLastFirst\tGrade_Level\tGender\tDOB\tHome_Room\tEnroll_Status\tEntryDate\tExitDate\r"
    "5512\t210044\tAlvarez Ruiz, Sofia Elena\t2\tF\t9/18/2018\tKemper\t0\t8/24/2026\t6/11/2027\r"
    "5513\t210051\tBoyd, Marcus\t2\tM\t2/3/2019\tKemper\t0\t8/24/2026\t6/11/2027\r"
    "5540\t210078\tCho, Hannah\t2\tF\t12/25/2018\tKemper\t2\t8/24/2026\t10/30/2026\r"
    "5561\t210090\tDeLuca, Nico\t2\tM\t5/7/2019\tYoung\t0\t8/24/2026\t6/11/2027\r",
    "210044|Sofia Elena|Alvarez Ruiz|2018-09-18|F|Kemper",
    "210051|Marcus|Boyd|2019-02-03|M|Kemper",
    "210078|Hannah|Cho|2018-12-25|F|Kemper|left",
    "210090|Nico|DeLuca|2019-05-07|M|Young",
)
add(
    "us-infinite-campus.csv",
    """\ufeff"student.personID","student.studentNumber","student.lastName","student.firstName","student.middleName","student.gender","student.birthdate","student.grade","student.homeroomTeacher","student.startDate","student.endDate"
"88121","0041872","Yang","Mai","See","F","04/22/2017","04","Lindqvist, Karen","09/01/2026",""
"88140","0041903","O'Rourke","Declan","","M","10/05/2016","04","Lindqvist, Karen","09/01/2026",""
"88177","0041955","Warsame","Hodan","A","F","01/01/2017","04","Lindqvist, Karen","09/01/2026","11/20/2026"
"88203","0042010","Null","Travis","James","M","07/30/2017","04","Ortega, Luis","09/01/2026",""
""",
    "0041872|Mai|Yang|2017-04-22|F|Lindqvist, Karen",
    "0041903|Declan|O'Rourke|2016-10-05|M|Lindqvist, Karen",
    "0041955|Hodan|Warsame|2017-01-01|F|Lindqvist, Karen|left",
    "0042010|Travis|Null|2017-07-30|M|Ortega, Luis",
)
add(
    "us-skyward.xls",
    web_page(
        ['<td colspan="7"><b>Cedar Hollow Elementary</b><br>Student Roster by Homeroom</td>'],
        ['<td colspan="7">01/04/27 8:12 AM Page: 1</td>'],
        ["Name Key", "Other ID", "Student Full Name", "Gr", "Gen", "Birth Date", "Hmrm"],
        ["FENWIELL000", "700312", "Fenwick, Ella", "01", "F", "10/19/19", "104"],
        ["GRANTDAR001", "700340", "Grant,&nbsp;Darius", "01", "M", "03/02/20", "104"],
        ["PENA JOS000", "700355", "Pe&ntilde;a, Jos&eacute;", "01", "M", "06/15/20", "106"],
        ['<td colspan="7">3 records displayed</td>'],
    ),
    "700312|Ella|Fenwick|2019-10-19|F|104",
    "700340|Darius|Grant|2020-03-02|M|104",
    "700355|José|Peña|2020-06-15|M|106",
)
add(
    "us-aeries.xlsx",
    workbook(
        {
            "Sheet1": [
                [
                    "School",
                    "Stu#",
                    "Student ID",
                    "State Student ID",
                    "Last Name",
                    "First Name",
                    "Sex",
                    "Grade",
                    "Birthdate",
                    "Tchr#",
                    "Teacher Name",
                    "Status Tag",
                    "Parent/Guardian",
                ],
                [
                    12,
                    301,
                    99400121,
                    4820017733,
                    "Nguyen",
                    "Kevin",
                    "M",
                    5,
                    datetime(2016, 2, 11),
                    14,
                    "Sato",
                    None,
                    "Linh Nguyen",
                ],
                [
                    12,
                    302,
                    99400135,
                    4820019120,
                    "De La Cruz",
                    "Ximena",
                    "F",
                    5,
                    datetime(2015, 12, 3),
                    14,
                    "Sato",
                    None,
                    "Rosa De La Cruz",
                ],
                [
                    12,
                    317,
                    99400162,
                    4820020458,
                    "Singh",
                    "Harleen",
                    "F",
                    5,
                    datetime(2016, 7, 8),
                    14,
                    "Sato",
                    "I",
                    "Gurpreet Singh",
                ],
                [
                    12,
                    320,
                    99400170,
                    4820021004,
                    "Walsh",
                    "Cody",
                    "M",
                    5,
                    datetime(2016, 4, 29),
                    15,
                    "Baird",
                    None,
                    "Dana Walsh",
                ],
            ]
        }
    ),
    "99400121|Kevin|Nguyen|2016-02-11|M|Sato",
    "99400135|Ximena|De La Cruz|2015-12-03|F|Sato",
    "99400162|Harleen|Singh|2016-07-08|F|Sato|left",
    "99400170|Cody|Walsh|2016-04-29|M|Baird",
)
add(
    "us-teachers-sheet.xlsx",
    workbook(
        {
            "Class list": [
                ["Mrs. Dunbar's Class 2026-27"],
                [],
                ["#", "Student", "Lunch #", "B-day", "B/G", "Room", "Mom/Dad", "Notes"],
                [1, "Avery Collins", 5521, datetime(2019, 9, 14), "G", 12, "Beth Collins", "peanut allergy"],
                [2, "Mason Reed Jr.", 5534, "Feb 3, 2020", "B", 12, "Mason Reed", None],
                [3, "Lily Van Horn ", 5540, "11-21-19", "g", 12, "Sue Van Horn", "moved away 10/15"],
                [4, "Theo Marsh", 5562, datetime(2020, 5, 6), "B", 12, "Al Marsh", "left handed"],
                [5],
                [6],
                [None, "Boys: 2   Girls: 2"],
            ]
        }
    ),
    "|Avery|Collins|2019-09-14|F|12",
    "|Mason|Reed Jr.|2020-02-03|M|12",
    "|Lily|Van Horn|2019-11-21|F|12|left",
    "|Theo|Marsh|2020-05-06|M|12",
)
add(
    "us-from-word.txt",
    """Room 8 \u2013 Mr. Halloran
Second Grade

•\tAbbott, Grace
•\tD\u2019Angelo, Luca
•\tMcKinney, Ruth Ann
•\tTorres-Vega, Mateo
""".replace("\n", "\r\n").encode("cp1252"),
    "|Grace|Abbott|||Room 8",
    "|Luca|D\u2019Angelo|||Room 8",
    "|Ruth Ann|McKinney|||Room 8",
    "|Mateo|Torres-Vega|||Room 8",
)

add(
    "england-clean.csv",
    """UPN,Forename,Surname,DOB,Sex,Year,Reg Group
A823200122001,Imogen,Hartley,17/10/2017,F,4,4H
N823200122002,Yusuf,Rahman,03/02/2018,M,4,4H
B823200122003,Alfie,Tranter,28/06/2018,M,4,4H
""",
    "A823200122001|Imogen|Hartley|2017-10-17|F|4H",
    "N823200122002|Yusuf|Rahman|2018-02-03|M|4H",
    "B823200122003|Alfie|Tranter|2018-06-28|M|4H",
)
add(
    "england-clean.xlsx",
    workbook(
        {
            "Pupils": [
                ["Admission Number", "First Name", "Surname", "Date of Birth", "Gender", "Class"],
                [1841, "Poppy", "Ashworth", date(2019, 1, 5), "Female", "Willow"],
                [1846, "Kacper", "Nowak", date(2018, 11, 9), "Male", "Willow"],
                [1852, "Amara", "Eze", date(2019, 4, 2), "Female", "Rowan"],
            ]
        }
    ),
    "1841|Poppy|Ashworth|2019-01-05|F|Willow",
    "1846|Kacper|Nowak|2018-11-09|M|Willow",
    "1852|Amara|Eze|2019-04-02|F|Rowan",
)
add(
    "england-sims.csv",
    """Registration Group List,,,,,
Reg Group: 5JP,,,,,
Surname Forename,Adno,Gender,DOB,Year,House
BIRCH Oliver,004211,M,12 September 2016,Year  5,Red
LLOYD JONES Carys,004218,F,03 March 2017,Year  5,Blue
Males: 1  Females: 1,,,,,
,,,,,
Reg Group: 5KM,,,,,
Surname Forename,Adno,Gender,DOB,Year,House
McBRIDE Erin Rose,004230,F,21 January 2017,Year  5,Red
PATEL Dev,004236,M,08 August 2017,Year  5,Green
Males: 1  Females: 1,,,,,
""",
    "004211|Oliver|BIRCH|2016-09-12|M|5JP",
    "004218|Carys|LLOYD JONES|2017-03-03|F|5JP",
    "004230|Erin Rose|McBRIDE|2017-01-21|F|5KM",
    "004236|Dev|PATEL|2017-08-08|M|5KM",
)
add(
    "england-arbor.xlsx",
    workbook(
        {
            "Report": [
                ["Students by registration form"],
                ["Generated on 04 Jan 2027, 09:14"],
                [],
                [
                    "Arbor Student ID",
                    "Legal First Name",
                    "Legal Last Name",
                    "Preferred First Name",
                    "Sex",
                    "Date of Birth",
                    "Year group(s) this academic year",
                    "Registration form(s) this academic year",
                    "Leaving Date",
                ],
                [2210, "Thomas", "Eccles", "Tom", "Male", "14 Nov 2015", "Year 6", "6 Kestrel", None],
                [
                    2214,
                    "Zainab",
                    "Hussain",
                    None,
                    "Female",
                    "02 Feb 2016",
                    "Year 6",
                    "6 Kestrel",
                    "23 Jul 2027",
                ],
                [
                    2231,
                    "Beatrice",
                    "St John",
                    "Bea",
                    "Female",
                    "30 May 2016",
                    "Year 6",
                    "6 Merlin",
                    "18 Dec 2026",
                ],
                [2240, "Finlay", "Moss", None, "Male", "09 Jul 2016", "Year 6", "6 Merlin", None],
            ]
        }
    ),
    "2210|Thomas|Eccles|2015-11-14|M|6 Kestrel",
    "2214|Zainab|Hussain|2016-02-02|F|6 Kestrel",
    "2231|Beatrice|St John|2016-05-30|F|6 Merlin|left",
    "2240|Finlay|Moss|2016-07-09|M|6 Merlin",
)
add(
    "england-bromcom.tsv",
    """Admission No\tLast Name\tFirst Name\tTutor Group\tTutor Name\tSex\tDate Of Birth\tOn Roll?\t\
Contact First Name\tContact Last Name
10452\tAdeyemi\tTobi\t7RS\tMs R Shaw\tM\t04/10/2014 00:00:00\tYes\tFunke\tAdeyemi
10452\tAdeyemi\tTobi\t7RS\tMs R Shaw\tM\t04/10/2014 00:00:00\tYes\tDele\tAdeyemi
10467\tCrane\tMolly\t7RS\tMs R Shaw\tF\t19/03/2015 00:00:00\tNo\tJo\tBarker
10471\tPopescu\tȘtefan\t7TW\tMr T West\tM\t01/06/2015 00:00:00\tYes\tAna\tPopescu
""".encode("utf-16"),
    "10452|Tobi|Adeyemi|2014-10-04|M|7RS",
    "10467|Molly|Crane|2015-03-19|F|7RS|left",
    "10471|Ștefan|Popescu|2015-06-01|M|7TW",
)
add(
    "england-sheet-for-each-class.xlsx",
    workbook(
        {
            "Robins": [
                ["Child's name", None, "D.O.B.", "M/F", "PP"],
                ["Isla", "Kemp", "3.9.20", "F", "Y"],
                ["Noah", "Pickering", "24.1.21", "M"],
            ],
            "Wrens": [
                ["Child's name", None, "D.O.B.", "M/F", "PP"],
                ["Ava-Mae", "Tully", "2nd Oct 2020", "F"],
                ["Idris", "Khan", datetime(2021, 3, 11), "M", "Y"],
            ],
            "Leavers": [["Child's name", None, "D.O.B.", "M/F", "PP"], ["Reggie", "Stubbs", "15.12.20", "M"]],
        }
    ),
    "|Isla|Kemp|2020-09-03|F|Robins",
    "|Noah|Pickering|2021-01-24|M|Robins",
    "|Ava-Mae|Tully|2020-10-02|F|Wrens",
    "|Idris|Khan|2021-03-11|M|Wrens",
    "|Reggie|Stubbs|2020-12-15|M||left",
)

add(
    "india-clean.csv",
    """S.No,Admission No,Student Name,Father's Name,Date of Birth,Gender,Class,Section
1,3312,Aarav Mehta,Nilesh Mehta,15-08-2017,Male,IV,A
2,3327,Diya Nair,Suresh Nair,02-11-2017,Female,IV,A
3,3340,Kabir Sethi,Rohit Sethi,23-01-2018,Male,IV,B
""",
    "3312|Aarav|Mehta|2017-08-15|M|IV A",
    "3327|Diya|Nair|2017-11-02|F|IV A",
    "3340|Kabir|Sethi|2018-01-23|M|IV B",
)
add(
    "india-udise.xlsx",
    workbook(
        {
            "Students": [
                ["List of All Students - GOVT UPS RAMPURA (08120304501) - Academic Year 2026-27"],
                [
                    "Class",
                    "Section",
                    "Name",
                    "Gender",
                    "Initialised at SDMS",
                    "Student PEN",
                    "Student State Code",
                    "Father Name",
                    "Mother Name",
                    "Social Category",
                    "Date of Birth",
                    "Entry Status",
                    "AADHAAR No.",
                ],
                [
                    "(1)",
                    "(2)",
                    "(3)",
                    "(4)",
                    "(5)",
                    "(6)",
                    "(7)",
                    "(8)",
                    "(9)",
                    "(10)",
                    "(11)",
                    "(12)",
                    "(13)",
                ],
                [
                    "III",
                    "A",
                    "POOJA MEENA",
                    "Female",
                    "2024-25",
                    "21456700311",
                    "NA",
                    "RAMESH MEENA",
                    "SITA DEVI",
                    "3-ST",
                    "05/07/2018",
                    "Completed",
                    "********4412",
                ],
                [
                    "III",
                    "A",
                    "LUCKY",
                    "Male",
                    "2024-25",
                    "21456700428",
                    "NA",
                    "MOHAN LAL",
                    "GEETA",
                    "2-SC",
                    "19/02/2018",
                    "In-Progress",
                    "NOT AVAILABLE",
                ],
                [
                    "III",
                    "A",
                    "ARMAN KHAN",
                    "Male",
                    "2025-26",
                    "21456700590",
                    "NA",
                    "SALIM KHAN",
                    "RUKSANA",
                    "4-OBC",
                    "01/01/2019",
                    "Not Started",
                    "********9073",
                ],
            ]
        },
        ["A1:M1"],
    ),
    "21456700311|POOJA|MEENA|2018-07-05|F|III A",
    "21456700428|LUCKY||2018-02-19|M|III A",
    "21456700590|ARMAN|KHAN|2019-01-01|M|III A",
)
add(
    "india-admission-register.xlsx",
    workbook(
        {
            "Register": [
                ["SHRI SARASWATI VIDYALAYA, SATARA"],
                ["GENERAL REGISTER"],
                [
                    "Sr. No.",
                    "G.R. No.",
                    "Name of the Pupil",
                    None,
                    None,
                    "Sex",
                    "Date of Birth",
                    None,
                    "Date of Admission",
                    "Std.",
                    "Div.",
                    "Date of Leaving",
                    "Remarks",
                ],
                [None, None, "Surname", "Name", "Father's Name", None, "In figures", "In words"],
                [
                    1,
                    "2104",
                    "Jadhav",
                    "Omkar",
                    "Vijay",
                    "M",
                    "14.04.2016",
                    "Fourteenth April Two Thousand Sixteen",
                    "15.06.2022",
                    "5th",
                    "B",
                    "-",
                ],
                [
                    2,
                    "2109",
                    "Kulkarni",
                    "Sai",
                    "Anand",
                    "F",
                    "09.10.2016",
                    "Ninth October Two Thousand Sixteen",
                    "15.06.2022",
                    '"',
                    '"',
                    "-",
                ],
                [
                    3,
                    "2117",
                    "Shaikh",
                    "Ayan",
                    "Irfan",
                    "M",
                    "30.12.2015",
                    "Thirtieth December Two Thousand Fifteen",
                    "20.06.2022",
                    '"',
                    '"',
                    "12.11.2026",
                    "L.C. issued",
                ],
            ]
        },
        ["A1:M1", "A2:M2", "C3:E3", "G3:H3", *(f"{c}3:{c}4" for c in "ABFIJKLM")],
    ),
    "2104|Omkar|Jadhav|2016-04-14|M|5th B",
    "2109|Sai|Kulkarni|2016-10-09|F|5th B",
    "2117|Ayan|Shaikh|2015-12-30|M|5th B|left",
)
add(
    "india-whatsapp.txt",
    """Good morning madam 🙏
*Class 2 B*

*Boys*
1. Rohan Gupta - 14/05/2019
2.Vivaan Joshi - 3/9/2019
*Girls*
3) Anika Rao - 22/11/2019
4. Meher Gill- 07/01/2020

Total 4
""",
    "|Rohan|Gupta|2019-05-14|M|2 B",
    "|Vivaan|Joshi|2019-09-03|M|2 B",
    "|Anika|Rao|2019-11-22|F|2 B",
    "|Meher|Gill|2020-01-07|F|2 B",
)
add(
    "india-hindi.csv",
    """\ufeffक्र.सं.,प्रवेश क्रमांक,विद्यार्थी का नाम,पिता का नाम,जन्म तिथि,लिंग,कक्षा
1,812,सोनू यादव,रामू यादव,१५/०३/२०१७,बालक,4
2,815,रीना कुमारी,महेश प्रसाद,02/08/2017,बालिका,4
3,821,अंजलि,दिनेश सिंह,27/12/2016,बालिका,4
""",
    "812|सोनू|यादव|2017-03-15|M|4",
    "815|रीना|कुमारी|2017-08-02|F|4",
    "821|अंजलि||2016-12-27|F|4",
)
add(
    "india-erp.xls",
    web_page(
        ['<th colspan="8">St. Anne\'s Matric. Hr. Sec. School</th>'],
        [
            "Sl No",
            "Roll No",
            "Admn. No",
            "Name of the Student",
            "Class &amp; Sec",
            "D.O.B",
            "Gender",
            "Status",
        ],
        ["1", "1", "1204/21", "KAVIN S", "VI - A", "06-Jun-2015", "Boy", "Studying"],
        ["2", "2", "1219/21", "R. DHARSHINI", "VI - A", "18-Sep-2015", "Girl", "Studying"],
        ["3", "1", "1377/23", "JOEL THOMAS", "VI - B", "02-Feb-2016", "Boy", "TC Issued"],
        ["4", "2", "1402/24", "NILA M.K.", "VI - B", "25-Nov-2015", "Girl", "Studying"],
    ),
    "1204/21|KAVIN|S|2015-06-06|M|VI - A",
    "1219/21|DHARSHINI|R.|2015-09-18|F|VI - A",
    "1377/23|JOEL|THOMAS|2016-02-02|M|VI - B|left",
    "1402/24|NILA|M.K.|2015-11-25|F|VI - B",
)
add(
    "india-side-by-side.xlsx",
    workbook(
        {
            "Sheet1": [
                ["Class III-A", None, None, None, None, "Class III-B"],
                ["Roll No", "Adm No", "Name", "DOB", None, "Roll No", "Adm No", "Name", "DOB"],
                [1, 5102, "Ishaan Bose", "21/04/2018", None, 1, 5110, "Tara Dutta", "13/09/2018"],
                [2, 5106, "Master Ritvik Sen", "08/12/2018", None, 2, 5118, "Km. Mahi Ghosh", "05/05/2018"],
                [3, 5131, "Zoya Ali (left)", "17/07/2018"],
            ]
        },
        ["A1:D1", "F1:I1"],
    ),
    "5102|Ishaan|Bose|2018-04-21||III-A",
    "5106|Ritvik|Sen|2018-12-08||III-A",
    "5131|Zoya|Ali|2018-07-17||III-A|left",
    "5110|Tara|Dutta|2018-09-13||III-B",
    "5118|Mahi|Ghosh|2018-05-05||III-B",
)
