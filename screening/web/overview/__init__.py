"""The counsellor's overview and the leaders' report: by group, and never by child or teacher."""
