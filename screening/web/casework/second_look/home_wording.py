"""An example of each item as a parent would meet it."""

HOME_EXAMPLES = {
    "careless": "Rushes homework and gets easy parts wrong.",
    "sustain": "Moves from one game or chore to the next within minutes. Do not count screen time.",
    "listen": "Does not seem to hear you, even face to face.",
    "instructions": "Goes to get dressed and is found half dressed, doing something else.",
    "organise": "Cannot work out what to do first when packing a bag or tidying up.",
    "loses": "Shoes, toys or school things go missing most weeks.",
    "distracted": "Any sound or movement draws them away from a meal or homework.",
    "forgets": "Needs telling every day to brush their teeth or take their lunch.",
    "fidgets": "Wriggles, taps or rocks through a meal or a story.",
    "quiet": "Is noisy even when playing alone or when others are resting.",
    "talks": "Keeps talking when everyone else has stopped.",
    "blurts": "Answers before you have finished the question.",
    "interrupts": "Breaks into your phone calls or other children's games.",
}
