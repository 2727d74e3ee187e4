"""The admin's page that sets HCAD's rules beside other methods, on the school's own records."""
