"""What `hcad-screen` prints when it is given no command."""

USAGE = """\
Usage: hcad-screen COMMAND. For a command's options: hcad-screen COMMAND --help

Run the site
  demo               a fictional school, with a password for each role
  serve              the real thing; prints a link that creates the first admin
  server_files       write the files that put it on a Debian server, with HTTPS
  worker             background jobs, where CELERY_BROKER_URL is set
  scheduler          periodic jobs, likewise

Work on files alone
  score              add a level and a rule to each checklist
  fit_rules          learn rules from checklists and outcomes
  compare_methods    set HCAD beside other clustering methods

Work on the site's records
  import_roster      preview or import a class list or a school system's export
  export_roster      write the current students as CSV
  retrain            learn a rule set, for an admin to activate
  backup             write every record to one file
  nightly_backup     make tonight's backup if it is due; the site runs this itself
  restore            load a backup into an empty installation
  reset_sign_in      print a link for someone who is locked out
  accept_secret_key  carry on when the old secret key is lost

Django's own commands, such as migrate and check, also work: hcad-screen help --commands"""
