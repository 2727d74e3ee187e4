"""An example of each item as its rater would meet it: for a child, then for a teenager."""

from rules.items import BY_KEY, TEENAGE_FROM

# The class checklist has the other 13.
_AT_SCHOOL = {
    "avoids": (
        "Finds reasons not to start a page of writing or sums.",
        "Leaves essays and revision to the last moment, or skips them.",
    ),
    "leaves_seat": (
        "Wanders round the room during a lesson.",
        "Keeps finding reasons to get up or leave the room.",
    ),
    "runs": (
        "Runs in the classroom or climbs on furniture.",
        "Paces about, or says that they feel restless.",
    ),
    "motor": (
        "Is still at full speed when the others are tired.",
        "Finds a long lesson or an assembly very hard to sit through.",
    ),
    "turn": ("Pushes into the line, or takes extra turns.", "Cannot wait in a queue, or for your help."),
}
_AT_HOME = {
    "careless": ("Rushes homework and gets easy parts wrong.", "Misreads homework, a recipe or a message."),
    "sustain": (
        "Drops a game or chore within minutes. Do not count screen time.",
        "Drifts off while studying or talking. Do not count screen time.",
    ),
    "listen": (
        "Does not seem to hear you, even face to face.",
        "Misses what you say, even with no phone in hand.",
    ),
    "instructions": (
        "Goes to get dressed and is found doing something else.",
        "Agrees to a chore, starts it and leaves it half done.",
    ),
    "organise": (
        "Does not know what to do first when packing a bag.",
        "Cannot plan their homework, or get ready on time.",
    ),
    "avoids": ("Finds reasons not to start homework.", "Leaves homework or revision to the last night."),
    "loses": (
        "Shoes, toys or school things go missing most weeks.",
        "Keys, phone or money go missing most weeks.",
    ),
    "distracted": (
        "Any sound draws them away from a meal or homework.",
        "Any sound or thought draws them away from studying.",
    ),
    "forgets": (
        "Needs telling every day to brush their teeth.",
        "Forgets chores, plans or what to take to school.",
    ),
    "fidgets": (
        "Wriggles, taps or rocks through a meal or a story.",
        "Taps or jiggles a leg all through a meal.",
    ),
    "leaves_seat": ("Keeps leaving the table during a meal.", "Keeps getting up during a meal or a film."),
    "runs": ("Climbs on furniture, or runs about in shops.", "Paces about, or says that they feel restless."),
    "quiet": ("Is noisy even when playing alone.", "Cannot relax or do a hobby quietly."),
    "motor": (
        "Is at full speed from morning until bedtime.",
        "Finds a long journey or visit very hard to sit through.",
    ),
    "talks": ("Keeps talking when everyone else has stopped.", "Talks so much that others cannot join in."),
    "blurts": ("Answers before you have finished the question.", "Finishes other people's sentences."),
    "turn": ("Cannot wait in a queue, or for their go in a game.", "Gets very impatient in any queue."),
    "interrupts": (
        "Breaks into your phone calls or other children's games.",
        "Cuts into conversations, or takes over what others are doing.",
    ),
}


def example_of(key: str, at_home: bool, age: int | None) -> str:
    if not at_home and key in BY_KEY:
        return BY_KEY[key].example_at(age)
    for_child, for_teenager = (_AT_HOME if at_home else _AT_SCHOOL)[key]
    return for_teenager if (age or 0) >= TEENAGE_FROM else for_child
