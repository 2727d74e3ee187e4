from collections.abc import Sequence
from typing import Any

from django import forms

from rules.goals import GOALS, library_key
from screening.casework.support.plans import GoalDraft
from screening.models.goals import BEST_RATING, LONGEST_GOAL, MOST_GOALS
from screening.models.support import Rhythm
from screening.web.casework.forms import TextArea, VersionedForm

_OWN_WORDS = "own"
_PARTS = ("goal", "wording", "same", "baseline", "target", "id")


def _rating_field(label: str, values: range) -> forms.Field:
    names = {0: "0 (never)", 5: "5 (half the time)", BEST_RATING: "10 (always)"}
    choices = [("", "Choose"), *((each, names.get(each, str(each))) for each in values)]
    return forms.TypedChoiceField(label=label, choices=choices, coerce=int, empty_value=None, required=False)


class PlanForm(VersionedForm):
    """Has a group of fields for each goal: `goal_1`, `wording_1`, `baseline_1` and so on."""

    text = TextArea("What to do in class", 6, help_text="One step on each line.")
    rhythm = forms.ChoiceField(
        label="How often do teachers rate the goals?", choices=Rhythm.choices, widget=forms.RadioSelect
    )
    shared = forms.BooleanField(label="Show this plan to the student's teachers", required=False)

    def __init__(
        self, data: Any, goals: Sequence[GoalDraft], suggested: Sequence[str], **options: Any
    ) -> None:
        """`suggested` are keys of the library. A plan with no `goals` starts from the first of them."""
        super().__init__(data, **options)
        self.numbers = range(1, MOST_GOALS + 1)
        library = [
            ("Suggested by this student's checklists and forms", [(key, GOALS[key]) for key in suggested]),
            ("From the library", [each for each in GOALS.items() if each[0] not in suggested]),
        ]
        for number in self.numbers:
            goal = goals[number - 1] if number <= len(goals) else None
            self._add_goal(number, goal, [group for group in library if group[1]])
        if suggested and not goals:
            self.initial["goal_1"] = suggested[0]

    def _add_goal(self, number: int, goal: GoalDraft | None, library: list[Any]) -> None:
        is_running = bool(goal and goal.same_as)
        nothing = ("", "End this goal" if is_running else "No goal")
        fields = {
            "goal": forms.ChoiceField(
                label="What we want to see",
                choices=[nothing, (_OWN_WORDS, "Write my own"), *library],
                required=False,
            ),
            "wording": TextArea(
                "In your own words",
                2,
                LONGEST_GOAL,
                required=False,
                help_text="Say what the student does when it goes well. It goes home on the report card.",
            ),
            "same": forms.BooleanField(
                label="I have only corrected the wording, so its ratings carry on", required=False
            ),
            "baseline": _rating_field("Baseline: how often now", range(BEST_RATING)),
            "target": _rating_field("Target", range(1, BEST_RATING + 1)),
            "id": forms.IntegerField(widget=forms.HiddenInput, required=False),
        }
        if not is_running:
            del fields["same"]
        self.fields |= {f"{part}_{number}": field for part, field in fields.items()}
        if goal:
            key = library_key(goal.wording)
            values = (key or _OWN_WORDS, goal.wording, False, goal.baseline, goal.target, goal.same_as)
            self.initial.update(zip((f"{part}_{number}" for part in _PARTS), values, strict=True))

    @property
    def goal_groups(self) -> list[dict[str, forms.BoundField]]:
        return [
            {part: self[name] for part in _PARTS if (name := f"{part}_{number}") in self.fields}
            for number in self.numbers
        ]

    def clean(self) -> dict[str, Any]:
        """Leaves the arguments of `save_plan`."""
        goals = [goal for number in self.numbers if (goal := self._clean_goal(number))]
        if not goals and not any(name.startswith(_PARTS) for name in self.errors):
            self.add_error("goal_1", "Choose at least one goal, or write your own.")
        return self.cleaned_data | {"goals": goals}

    def _clean_goal(self, number: int) -> GoalDraft | None:
        key, wording, same, baseline, target, goal_id = (
            self.cleaned_data.pop(f"{part}_{number}", None) for part in _PARTS
        )
        if not key:
            return None
        faults = {}
        if key == _OWN_WORDS and wording == "":
            faults["wording"] = f"Write goal {number}."
        if baseline is None:
            faults["baseline"] = f"Choose a baseline for goal {number}."
        if target is None:
            faults["target"] = f"Choose a target for goal {number}."
        elif baseline is not None and target <= baseline:
            faults["target"] = f"The target of goal {number} must be higher than its baseline."
        for part, fault in faults.items():
            self.add_error(f"{part}_{number}", fault)
        if key == _OWN_WORDS:
            return GoalDraft(wording, baseline, target, goal_id if same else None)
        return GoalDraft(GOALS[key], baseline, target)


class EndPlanForm(VersionedForm):
    reason = TextArea("Reason", 2, required=False, help_text="Only counsellors see it.")
