"""An example of each item as its rater would meet it: for a child, then for a teenager."""

from django.utils.translation import gettext_noop as _

from rules.items import BY_KEY, TEENAGE_FROM

# The class checklist has the other 13.
_AT_SCHOOL = {
    "avoids": (
        _("Finds reasons not to start a page of writing or sums."),
        _("Leaves essays and revision to the last moment, or skips them."),
    ),
    "leaves_seat": (
        _("Wanders round the room during a lesson."),
        _("Keeps finding reasons to get up or leave the room."),
    ),
    "runs": (
        _("Runs in the classroom or climbs on furniture."),
        _("Paces about, or says that they feel restless."),
    ),
    "motor": (
        _("Is still at full speed when the others are tired."),
        _("Finds a long lesson or an assembly very hard to sit through."),
    ),
    "turn": (
        _("Pushes into the line, or takes extra turns."),
        _("Cannot wait in a queue, or for your help."),
    ),
}
_AT_HOME = {
    "careless": (
        _("Rushes homework and gets easy parts wrong."),
        _("Misreads homework, a recipe or a message."),
    ),
    "sustain": (
        _("Drops a game or chore within minutes. Do not count screen time."),
        _("Drifts off while studying or talking. Do not count screen time."),
    ),
    "listen": (
        _("Does not seem to hear you, even face to face."),
        _("Misses what you say, even with no phone in hand."),
    ),
    "instructions": (
        _("Goes to get dressed and is found doing something else."),
        _("Agrees to a chore, starts it and leaves it half done."),
    ),
    "organise": (
        _("Does not know what to do first when packing a bag."),
        _("Cannot plan their homework, or get ready on time."),
    ),
    "avoids": (
        _("Finds reasons not to start homework."),
        _("Leaves homework or revision to the last night."),
    ),
    "loses": (
        _("Shoes, toys or school things go missing most weeks."),
        _("Keys, phone or money go missing most weeks."),
    ),
    "distracted": (
        _("Any sound draws them away from a meal or homework."),
        _("Any sound or thought draws them away from studying."),
    ),
    "forgets": (
        _("Needs telling every day to brush their teeth."),
        _("Forgets chores, plans or what to take to school."),
    ),
    "fidgets": (
        _("Wriggles, taps or rocks through a meal or a story."),
        _("Taps or jiggles a leg all through a meal."),
    ),
    "leaves_seat": (
        _("Keeps leaving the table during a meal."),
        _("Keeps getting up during a meal or a film."),
    ),
    "runs": (
        _("Climbs on furniture, or runs about in shops."),
        _("Paces about, or says that they feel restless."),
    ),
    "quiet": (_("Is noisy even when playing alone."), _("Cannot relax or do a hobby quietly.")),
    "motor": (
        _("Is at full speed from morning until bedtime."),
        _("Finds a long journey or visit very hard to sit through."),
    ),
    "talks": (
        _("Keeps talking when everyone else has stopped."),
        _("Talks so much that others cannot join in."),
    ),
    "blurts": (_("Answers before you have finished the question."), _("Finishes other people's sentences.")),
    "turn": (_("Cannot wait in a queue, or for their go in a game."), _("Gets very impatient in any queue.")),
    "interrupts": (
        _("Breaks into your phone calls or other children's games."),
        _("Cuts into conversations, or takes over what others are doing."),
    ),
}


def example_of(key: str, at_home: bool, age: int | None) -> str:
    if not at_home and key in BY_KEY:
        return BY_KEY[key].example_at(age)
    for_child, for_teenager = (_AT_HOME if at_home else _AT_SCHOOL)[key]
    return for_teenager if (age or 0) >= TEENAGE_FROM else for_child
