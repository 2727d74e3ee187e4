from django.utils import timezone

from screening.casework.outcomes import record_outcome
from screening.casework.second_look.answering import Impact, answer
from screening.casework.second_look.asking import ask_teacher, make_parent_link
from screening.casework.second_look.outside_scores import add_score
from screening.casework.support.documents import record_disclosure, save_letter, save_referral
from tests.access.route import COUNSELLORS, PUBLIC, TEACHERS, Route
from tests.support.full_forms import answer_in_full
from tests.support.plans import save_plan

COUNSELLOR = {"counsellor"}


def case(world):
    return {"case_id": world.flag().pk}


def case_with_documents(world):
    flagged = world.flag()
    for save in (save_plan, save_letter, save_referral):
        save(world.counsellor, flagged, "Some words")
    return {"case_id": flagged.pk}


def invitation(world):
    return {"invitation_id": ask_teacher(world.counsellor, world.flag(), "impact", world.teacher).pk}


def parents_reply(world):
    form = answer_in_full(world, case := world.flag())
    return {"case_id": case.pk, "key": f"reply-{form.reply.pk}"}


def reply(world):
    asked = ask_teacher(world.counsellor, world.flag(), "impact", world.teacher)
    answer(asked, Impact("yes"))
    return {"case_id": asked.case_id, "key": f"reply-{asked.reply.pk}"}


def disclosure(world):
    arguments, details = (
        case_with_documents(world),
        ("Dr Okafor", "Assessment", "other", world.school.today()),
    )
    return {**arguments, "disclosure_id": record_disclosure(world.counsellor, world.flag(), *details).pk}


def student(world):
    return {"student_id": world.student.pk}


def outside_score(world):
    return add_score(world.counsellor, world.student, "scale", "SDQ", "8", world.school.today()).pk


def outcome(world):
    return {
        "outcome_id": record_outcome(
            world.counsellor, world.student, True, "clinician", timezone.localdate()
        ).pk
    }


ROUTES = {
    **{
        f"casework:{name}": Route(COUNSELLORS)
        for name in ("queue", "assign", "students", "digest", "samples")
    },
    **{
        f"casework:{name}": Route(COUNSELLOR, case)
        for name in ("case", "note", "decide", "handling", "reopen", "outcome", "carry_on")
    },
    **{f"casework:bulk_{name}": Route(COUNSELLORS) for name in ("ask", "decide", "close", "reopen")},
    "casework:next": Route(COUNSELLOR, case),
    "casework:sample": Route(COUNSELLOR, lambda world: {"window_id": world.window.pk}),
    **{
        f"second_look:{name}": Route(COUNSELLOR, case)
        for name in ("impact", "second_teacher", "re_rating", "parent_link", "explanations")
    },
    "second_look:all_teachers": Route(COUNSELLOR, case),
    "second_look:add_score": Route(COUNSELLOR, student),
    "second_look:remove_score": Route(COUNSELLOR, lambda world: {"score_id": outside_score(world)}),
    "second_look:revoke": Route(COUNSELLOR, invitation),
    "second_look:all_questions": Route(TEACHERS),
    "second_look:teacher": Route({"teacher"}, invitation),
    "second_look:parent": Route(
        PUBLIC, lambda world: {"token": make_parent_link(world.counsellor, world.flag())[1]}
    ),
    "second_look:set_aside": Route(COUNSELLOR, reply),
    "second_look:put_back": Route(COUNSELLOR, reply),
    "second_look:rename": Route(COUNSELLOR, parents_reply),
    "support:copy": Route(COUNSELLOR, disclosure),
    "second_look:thanks": Route(PUBLIC),
    **{
        f"support:{name}": Route(COUNSELLOR, case_with_documents)
        for name in ("plan", "edit_plan", "letter", "edit_letter", "referral", "edit_referral", "disclosure")
    },
    **{f"support:{name}": Route(COUNSELLOR, case_with_documents) for name in ("end_plan", "card")},
    **{
        f"support:{name}": Route(COUNSELLOR, lambda world: case_with_documents(world) | {"number": 1})
        for name in ("plan_version", "bring_back")
    },
    **{
        f"support:{name}": Route(
            {"teacher"}, lambda world: {"plan_id": save_plan(world.counsellor, world.flag()).pk}
        )
        for name in ("shared_plan", "shared_card")
    },
    "support:start_plan": Route(COUNSELLOR, student),
    "support:plans": Route(COUNSELLORS),
    "support:school_plans": Route(COUNSELLOR, lambda world: {"school_id": world.school.pk}),
    "casework:group_results": Route(COUNSELLORS),
    "casework:student": Route(COUNSELLOR, student),
    "casework:diagnosis": Route(COUNSELLOR, student),
    "casework:class_concern": Route({"teacher"}, lambda world: {"class_id": world.school_class.pk}),
    "casework:raise_concern": Route({"teacher", "counsellor"}, student),
    "casework:other_findings": Route(COUNSELLOR, outcome),
    "casework:remove_outcome": Route(COUNSELLOR, outcome),
}
