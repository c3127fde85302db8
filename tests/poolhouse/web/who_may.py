"""Who may do what: every route, by name. A route that is missing here fails the test.

A row is the group that may use the route, and an address for it. `~` is the campaign's address.
An object number of 0 stands for an object that the test's campaign does not have.
"""

ROLES = ("organizer", "assessor", "participant", "outsider", "visitor")
# The phase, and what is published.
STATES = {
    "ongoing": ("ongoing", ""),
    "ongoing, scores published": ("ongoing", "scores"),
    "set-up": ("set-up", ""),
    "submissions": ("submissions", ""),
    "judging": ("judging", ""),
    "published": ("published", "scores"),
    "published with qrels": ("published", "scores qrels"),
    "published in full": ("published", "scores qrels rankings text"),
}


def groups(phase, published):
    everyone, organizers = set(ROLES), {"organizer"}
    found = {
        "nobody": set(),
        "everyone": everyone,
        "accounts": everyone - {"visitor"},
        # The outsider organizes another campaign.
        "founders": {"organizer", "outsider"},
        "organizers": organizers,
        "team": {"participant"},
        "submitters": {"organizer", "participant"},
        "members": everyone if published else {"organizer", "assessor", "participant"},
        "judges": {"organizer", "assessor"} if phase in ("ongoing", "judging") else organizers,
        "topics": organizers if phase == "set-up" else {"organizer", "participant"},
    }
    for part in ("scores", "qrels", "rankings", "text"):
        found[part] = everyone if part in published else organizers
    found["pictures"] = found["judges"] | found["text"]
    return found


PAGES = """
index               everyone    /
health              everyone    /health/
sign-in             everyone    /sign-in/
sign-out            everyone    /sign-out/
join                everyone    {invitation_link}
password_reset_confirm everyone /reset/x/y/
password_reset      nobody      /reset/
enter-demo          nobody      /demo/
api-root            nobody      /api/
openapi-json        everyone    /api/openapi.json
openapi-view        everyone    /api/docs
landing             accounts    /start/
account             accounts    /account/
save-email          accounts    /account/email/
change-password     accounts    /account/password/
revoke-token        accounts    /account/tokens/0/revoke/
new-campaign        founders    /new/
connections         nobody      /connections/
apply               everyone    ~apply/
campaign            members     ~

team                team        ~team/
team-topics         topics      ~team/topics/
own-run             team        ~team/runs/{own_run}/
withdraw-own-run    team        ~team/runs/{own_run}/withdraw/

desk                judges      ~judge/
desk-sync           judges      ~judge/sync/
my-topics           judges      ~judge/topics/
review              judges      ~judge/review/
revise              judges      ~judge/revise/
topic-search        judges      ~judge/search/{topic}/
read-find           judges      ~judge/search/{topic}/read/?id=first-document
read-part           judges      ~judge/part/{topic}/2/?id=first-document

leaderboard         scores      ~leaderboard/
leaderboard-chart   scores      ~leaderboard/chart/
topic-scores        scores      ~leaderboard/topics/
run                 scores      ~leaderboard/runs/{run}/
run-chart           scores      ~leaderboard/runs/{run}/charts/curve/
run-report          scores      ~leaderboard/runs/{run}/report/
run-topic           scores      ~leaderboard/runs/{run}/topic/?topic=1
run-topic-chart     qrels       ~leaderboard/runs/{run}/topic/chart/?topic=1
compare             scores      ~leaderboard/compare/
compare-curves      scores      ~leaderboard/compare/curves/
compare-differences scores      ~leaderboard/compare/differences/
compare-overlap     rankings    ~leaderboard/compare/overlap/
compare-topic       rankings    ~leaderboard/compare/topic/
document            text        ~document/?id=first-document
picture             pictures    ~picture/{picture}/
index-terms         text        ~document/terms/?id=first-document
export              scores      ~export/leaderboard/
export              scores      ~export/topic-scores/
export              qrels       ~export/qrels/
export              qrels       ~export/collection/

export              qrels       ~export/sampled-qrels/
export              organizers  ~export/estimates/
export              organizers  ~export/recall/
export              organizers  ~export/topics/
export              organizers  ~export/pool/
export              organizers  ~export/missing-text/
export              organizers  ~export/judgments/
export              organizers  ~export/agreement/
export              organizers  ~export/releases/
upload              organizers  ~upload/runs/
preview-upload      organizers  ~upload/topics/{draft}/
ids                 organizers  ~ids/
answer-ids          organizers  ~ids/0/
job                 organizers  ~jobs/{draft}/
cancel-job          organizers  ~jobs/{draft}/cancel/
topics              organizers  ~topics/
new-topic           organizers  ~topics/new/
edit-topic          organizers  ~topics/{topic}/
documents           organizers  ~documents/
fields              organizers  ~documents/fields/
upload-pictures     organizers  ~documents/pictures/
runs                organizers  ~runs/
edit-run            organizers  ~runs/{run}/
withdraw-run        organizers  ~runs/{run}/withdraw/
fetch               organizers  ~runs/fetch/
fetch-again         organizers  ~runs/{run}/fetch/
baselines           organizers  ~runs/baselines/
baseline            organizers  ~runs/baselines/tfidf/
boolean-queries     organizers  ~runs/baselines/queries/
queries-csv         organizers  ~runs/baselines/queries/csv/
sweep               organizers  ~runs/baselines/sweep/
earlier-sweep       organizers  ~runs/baselines/sweep/0/
sweep-csv           organizers  ~runs/baselines/sweep/0/csv/
sweep-chart         organizers  ~runs/baselines/sweep/0/recall/
pool                organizers  ~pool/
pool-budget         organizers  ~pool/budget/
sampling            organizers  ~pool/sampling/
pool-contributions  organizers  ~pool/contributions/
pool-contents       organizers  ~pool/contents/
stopping            organizers  ~pool/stopping/
stopping-chart      organizers  ~pool/stopping/found/
simulate            organizers  ~pool/simulate/
simulate-chart      organizers  ~pool/simulate/0/tau/
people              organizers  ~people/
remove-person       organizers  ~people/{member}/remove/
reset-password      organizers  ~people/{member}/reset/
switch-account      organizers  ~people/{member}/active/
revoke              organizers  ~invitations/{invitation}/revoke/
answer-application  organizers  ~applications/{application}/
progress            organizers  ~progress/
assessors           organizers  ~progress/assessors/
unjudgeable         organizers  ~progress/cannot-judge/
copies              organizers  ~progress/copies/
assignments         organizers  ~progress/assignments/
assign              organizers  ~progress/assignments/change/
training            organizers  ~progress/training/
checks              organizers  ~progress/checks/
agreement           organizers  ~progress/agreement/
agreement-csv       organizers  ~progress/agreement.csv
adjudication        organizers  ~progress/adjudication/
adjudicate          organizers  ~progress/adjudication/pair/?topic={topic}&document=first-document
labelling           organizers  ~progress/labelling/
export              organizers  ~export/labels/
sources             organizers  ~progress/sources/
source-qrels        organizers  ~progress/sources/{model}/qrels
opt-model           organizers  ~progress/sources/{model}/opt/
changed-texts       organizers  ~progress/changed/
changed-text        organizers  ~progress/changed/text/?id=a
discount            organizers  ~progress/sources/{person}/discount/
withdraw-source     organizers  ~progress/sources/{model}/withdraw/
queue-unjudged      organizers  ~leaderboard/queue/
decide              organizers  ~leaderboard/decide/?run={run}&run={own_run}
exclude-topic       organizers  ~leaderboard/topics/exclude/
releases            organizers  ~leaderboard/releases/
release-changes     organizers  ~leaderboard/releases/changes/
soundness           organizers  ~leaderboard/soundness/
soundness-depths    organizers  ~leaderboard/soundness/depths/
settings            organizers  ~settings/
scale               organizers  ~settings/scale/
measures            organizers  ~settings/measures/
rules               organizers  ~settings/rules/
publishing          organizers  ~settings/publishing/
log                 organizers  ~settings/log/
delete-campaign     organizers  ~settings/delete/
"""

# A visitor has no token, so reaches none of these. FILE is an upload.
API = """
list_campaigns      accounts    GET     /api/campaigns
add_campaign        founders    POST    /api/campaigns          {"name":"New"}
get_campaign        members     GET     ~
list_topics         topics      GET     ~/topics
add_topics          organizers  POST    ~/topics                [{"id":"9","title":"weirs"}]
list_documents      organizers  GET     ~/documents
add_documents       organizers  POST    ~/documents             [{"id":"z","text":"Weirs."}]
get_document        text        GET     ~/document?id=first-document
list_runs           submitters  GET     ~/runs
add_run             submitters  POST    ~/runs                  FILE
get_run             submitters  GET     ~/runs/{own_run}
get_run             organizers  GET     ~/runs/{run}
change_run          submitters  PATCH   ~/runs/{own_run}        {"priority":2}
change_run          organizers  PATCH   ~/runs/{run}            {"priority":2}
withdraw_run        submitters  DELETE  ~/runs/{own_run}
withdraw_run        organizers  DELETE  ~/runs/{run}
queue_run           organizers  POST    ~/runs/{run}/queue      {}
list_connections    organizers  GET     ~/connections
fetch_run           organizers  POST    ~/runs/fetch            {"name":"live"}
list_pool           organizers  GET     ~/pool
build_pool          organizers  POST    ~/pool                  {"depth":3}
get_progress        organizers  GET     ~/progress
list_judgments      organizers  GET     ~/judgments
add_judgment        judges      POST    ~/judgments    {"topic":"1","document":"third","grade":1}
list_qrels          qrels       GET     ~/qrels
add_qrels           organizers  POST    ~/qrels                 FILE
add_labels          organizers  POST    ~/labels                {"connection":"c","model":"m"}
list_labels         organizers  GET     ~/labels
get_job             organizers  GET     ~/jobs/{draft}
stop_job            organizers  DELETE  ~/jobs/{draft}
list_scores         scores      GET     ~/scores
list_topic_scores   scores      GET     ~/runs/{run}/scores
get_decision        organizers  GET     ~/decision?run={run}&run={own_run}
draw_for_decision   organizers  POST    ~/decision              {"run":[1,2]}
list_drawn_pairs    organizers  GET     ~/decision/pairs?run={run}&run={own_run}
compare             scores      GET     ~/comparisons?run={run}&run={own_run}
"""
