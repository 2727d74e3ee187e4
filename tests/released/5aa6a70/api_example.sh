api() { curl -sS --fail-with-body -H "Authorization: Bearer $1" "http://127.0.0.1:8000/api/v1/$2" "${@:3}"; }
answers='{"careless": "yes", "sustain": "yes", "listen": "yes", "instructions": "yes", "organise": "yes",
  "loses": "no", "distracted": "yes", "forgets": "no",
  "fidgets": "no", "quiet": "no", "talks": "no", "blurts": "no", "interrupts": "no"}'

# Score without storing: one checklist, or many.
api $TEACHER score/ --json "{\"answers\": $answers}" | jq .result.level                     # "review"
api $TEACHER score/batch/ --json "{\"checklists\": [$answers, {}]}" | jq -c '[.results[].result.level]'  # ["review",null]

# A teacher saves a student's checklist. The flag opens a case.
class=$(api $TEACHER classes/ | jq '.results[-1].id')
window=$(api $TEACHER "windows/?school_class=$class&is_open=true" | jq '.results[0].id')
student=$(api $TEACHER "students/?school_class=$class&may_screen=true" | jq '.results[0].id')
api $TEACHER checklists/ --json "{\"school_class\": $class, \"window\": $window, \"student\": $student,
  \"answers\": $answers}" | jq .version                                                     # 1

# A counsellor refers the student, and later records what the assessment found.
case=$(api $COUNSELLOR "cases/?student=$student&is_open=true" | jq '.results[0].id')
api $COUNSELLOR cases/$case/decide/ --json '{"state": "referred"}' | jq .state              # "referred"
api $COUNSELLOR outcomes/ -H "Idempotency-Key: outcome-$case" --json "{\"student\": $student,
  \"confirmed\": true, \"source\": \"clinician\", \"dated\": \"$(date -u +%F)\"}" | jq .confirmed  # true

# An admin retrains, reads the new rules and activates them.
run=$(api $ADMIN training-runs/ --json '{}' | jq .id)
until api $ADMIN training-runs/$run/ | jq -e .finished_at > /dev/null; do sleep 1; done
version=$(api $ADMIN training-runs/$run/ | jq .rule_set)
api $ADMIN rule-sets/$version/ | jq -r '.rules[].sentence'
api $ADMIN rule-sets/$version/activate/ --json '{}' | jq .is_active                         # true
