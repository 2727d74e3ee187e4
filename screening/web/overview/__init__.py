"""A counsellor's charts of how screening is going in a school, by group and never by child or teacher."""
