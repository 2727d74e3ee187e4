"""What comes out of a case: a support plan, a letter to parents and a referral."""
