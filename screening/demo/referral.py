"""A referral for the fictional case that has gone furthest."""

from screening.casework.case_file import CaseFile
from screening.casework.second_look.comparison import SecondLook
from screening.casework.support import documents, drafts
from screening.casework.support.referral_background import comments_on
from screening.models.accounts import User
from screening.models.cases import Case


def write_referral(counsellor: User) -> None:
    case = Case.objects.filter(plan__isnull=False).earliest("plan__pk")
    reason = f"{drafts.referral(case)}\nSupport in class has begun, and the family would like an assessment."
    documents.save_referral(counsellor, case, reason, comments=comments_on(SecondLook(CaseFile(case))))
