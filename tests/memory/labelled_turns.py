"""Turns of a developer talking to an assistant, written and labelled by a model.

Each block has a turn a line, with `\\n` for a line break. Double brackets enclose each lasting
fact; they are taken out before the turn is read.
"""

FIRST = r"""
[[I've decided to store timestamps in UTC.]]
[[No global variables in this repo.]]
From now on I'm drinking decaf.
We chose poorly.
[[We use PostgreSQL for the orders service.]]
ok so [[we decided to drop python 3.8 support]]
btw [[we never force push to main]]
[[Always run the linter before committing.]]
[[from now on use pnpm instead of npm]]
Remember that [[the billing cron runs at 02:00 UTC]]
[[I prefer small pure functions over classes]]
[[Prices are stored as integer cents.]] Can you check the invoice code?
thanks! also, [[all timestamps must be UTC]]
[[we dont use mocks in integration tests]]
[[Let's go with Redis for the rate limiter.]]
[[Migrations live in db/migrate.]] Add one for the new column.
[[Our CI runs on GitHub Actions]]
[[never log customer emails]]
fyi [[the v1 api is deprecated]]
[[We agreed to keep the public API backwards compatible.]]
[[the default branch is trunk]]
[[Every endpoint needs an integration test.]]
[[Decision: sessions expire after 30 minutes]]
[[We chose gRPC over REST because it gives us streaming.]]
[[we use tabs]], can you reformat the file?
[[In this repo we squash merge.]]
[[Going forward, put new components under src/ui.]]
[[My name is Dana]]
[[i like my answers short]]
[[The payments team owns the ledger service.]]
[[Don't use `any` anywhere in this codebase.]]
[[We're on Django 4.2.]] Why does this query run twice?
[[Secrets are managed with Vault]]
[[weve settled on vitest for unit tests]]
[[Whenever you add a flag, update the man page.]]
We use MySQL. Actually no, [[we use MariaDB.]]
we deploy on fridays. wait, scratch that. [[we deploy on tuesdays]]
Some conventions:\n- [[snake_case for table names]]\n- [[no default exports]]
[[The generated client must not be edited by hand.]]
[[we only suport linux]]
[[The backend uses FastAPI]] and the tests are next.\nshow me the routes
[[Prefer composition over inheritance.]]
hey, [[we pin all dependencies to exact versions]]
[[Releases go out every Thursday.]]
[[We switched from Jest to Vitest.]] Please port the old specs.
the build is red again. anyway [[we always rebase before merging]]
[[User ids are UUIDv7.]]
[[Feature flags are defined in config/flags.yaml]]
[[Commit messages should always be in the imperative mood.]]
Here's the trace:\n```\nValueError: we never retry\n```\n[[We never retry on 4xx responses.]]
[[We'll use SQS for the export queue.]]
[[I'm the maintainer of the auth module.]]
[[staging is read-only for contractors]]
[[The minimum supported Go version is 1.21.]]
please [[never add dependencies without asking me]]
[[Our database is CockroachDB.]]
[[The worker talks to the API over a unix socket.]]
[[we can't use GPL libraries]]
[[Rule: one assertion per test]]
good. [[We are going with Terraform for infra.]]
[[pull requests require two approvals]]
For the record, [[Priya approves schema changes.]]
[[We don't support Internet Explorer.]]
[[Use British spelling in all user-facing text.]]
do we use postgres here
should we always run the linter first?
why do we never cache the response
what did we decide about the queue
we use redis for that, right?
we use yarn right
is the v1 api deprecated
hi there
thanks, that worked!
never mind
never seen that error before
always good to see green tests
fix the test
let's look at the parser
Add a retry to the upload function.
run the migrations and tell me what happens
don't touch the css yet
use a for loop here
If we used Mongo we would never need migrations.
maybe we should go with kafka
I think we use black but not sure
we haven't decided on a database yet
We might switch to pnpm at some point.
the build is failing right now
our CI is down
the server always crashes on startup
the test never finishes
for now we use sqlite
let's go with the mock for today
we always do it that way
let's go with that
It must be idempotent.
never do that again
this is deprecated
let's go with option 2
They are stored in S3.
Bob said we never deploy on Fridays.
The README says "always run make first".
The blog post says:\nAlways use tabs. Never use spaces.
> We use Oracle for everything.\nis this still true
```\n# we always retry three times\nretry(3)\n```
ERROR: password must be at least 8 characters
TypeError: argument must be a string
oh great, we always deploy on friday at 5pm 🙄
sure, we never have bugs /s
We use Mongo. Just kidding.
we decided to use kafka, actually no, forget that
Imagine a new startup. We use Rails and deploy on Heroku.
there must be a bug in the parser
the cache must be stale
I never understood monads
we need to fix the login page
we run into a timeout on the second call
make sure the config lives in the right folder
I prefer the second one
the password is hunter2
At my last job we always used Jira.
we used to deploy with capistrano
Options:\n- we use redis\n- we use memcached
remember when the site went down
ok
can you make the tests run on windows
I decided to grab lunch
the function should return a list
"""

# Written after the rules, in other styles: terse, rambling, formal, dictated, second-language.
SECOND = r"""
Quick context before we start: [[we deploy to Cloud Run from the release branch.]]
[[no ORMs in this project]], raw sql only
Morning! Hope you're well. [[Our team follows trunk-based development.]] Could you draft a guide?
talked it over with the team and [[we're dropping the XML exporter]]
[[All public functions need docstrings]], no exceptions
[[in our company we are using only GitLab for code review]]
ugh. [[NEVER edit files under vendor/]]
[[i'd rather have explicit errors than silent fallbacks]]
[[The scheduler is single-threaded by design.]]
[[Tenant data is isolated by schema, one per customer.]]
so um basically [[we keep the translations in a separate repo]]
[[Do not introduce new global state.]]
[[we've standardized on zod for validation]]; yup is on its way out
After some discussion, [[we decided against GraphQL.]]
[[Log lines must not contain request bodies.]]
[[stop adding emojis to commit messages]]
[[config goes in env vars, never in the repo]]
[[Keep your replies under 200 words.]]
[[I use fish as my shell]] so the export line wont work
one thing to know: [[the mobile app still calls the v2 endpoints]]
[[We do code freezes in December.]]
[[Branches are named after the Jira ticket.]]
[[we alwasy use utc in the db]]
**Important:** [[never call the payment gateway from tests.]]
[[Invoices are immutable once issued.]]
[[our frontend is written in Svelte]]
Looks good. [[In future, ask before deleting files.]]
[[Errors are returned as RFC 7807 problem documents.]]
[[we target ES2020]] and [[we don't ship polyfills]]
[[Only the release bot is allowed to push tags.]]
[[I'm on Windows]], so no bash scripts
[[The search index is rebuilt nightly by a cron job.]]
[[when you write tests, always use table-driven style]]
1. [[We use uv for packaging.]]\n2. Fix the lockfile.\n3. Why is CI slow?
[[Retries use exponential backoff capped at 60s.]]
[[we don't do default exports here]]
we use npm. sorry, I meant [[we use yarn]]
[[Datadog is our monitoring tool]]
wondering if we should always pin the base image
we store sessions in redis or was it memcached
the docs claim tokens expire after an hour
Every request gets a 502 since the deploy
all tests should pass after your change
The button must be blue in the mockup you make.
we run the script and then nothing happens
We call foo() and get None back.
always the same error with docker
never works on the first try, does it
let's use a dict for the lookup
let's keep the print statements in while debugging
I chose the wrong branch, sorry
we agreed to talk about caching next week
We decided to postpone the decision on hosting.
i prefer what you had before
the request goes through fine on my machine
the script runs on my laptop but not in docker
Each row needs a delete button, add one
My colleague believes we must rewrite everything in Rust.
Translate to German: We never share your data.
Write a test that asserts ids are never null
Is it true that we only support Postgres
In a perfect world we always write tests first.
We use... hmm, let me check
Love how we always find out about outages from customers.
we don't do much on fridays haha
WARN deprecated: option must be set in config
assert user.id is not None  # ids must be set
Suppose all writes go through the queue. The reader must poll. What breaks?
note that I haven't run the tests
remember to push when you're done
Great work, I really like the new layout.
we're using 90% of the disk
We never figured out the cause.
the file is generated with the wrong header
our deploy is on hold
We keep getting rate limited.
we use kafka. or at least we did last year
That one is stored in the old bucket.
pasting from slack\nalice: we always deploy from main\nbob: no we dont
I'm the one who broke the build
you must be joking
we test in prod, what else
Should the cache live in Redis? We use Redis? Not certain.
The meeting happens on Thursday so I need the slides
"""

# Written after the rules were tightened on the second block.
THIRD = r"""
I'm getting a 403 from the upload endpoint. [[We use presigned S3 URLs for uploads.]] Any ideas?
[[we don't allow raw SQL in controllers]]
Nice. Now do the same for the orders table.
that didn't work, same error as before
can you explain what this regex does
[[Our services are deployed with Helm.]] I need a chart for the new worker.
hmm the output is empty when i pass --json
just so you know [[we support node 18 and up]]
Rename getUser to fetchUser across the repo
[[always add type hints to new functions]]
I ran it and 3 tests fail with a KeyError
Actually I liked the earlier version more
[[The team decided to keep the monolith.]] Microservices can wait.
write a bash script that deletes logs older than 30 days
[[API keys are rotated every 90 days.]]
The response is cached in the browser so I can't see the change
what's the difference between a mutex and a semaphore
[[i prefer early returns to nested ifs]]
ok merged. whats next
The modal should close when you press escape.
[[Integration tests live under tests/e2e]] and need docker
it says permission denied
[[From now on, answer without the summary at the end.]]
we have a demo in an hour, keep the change small
Our users are complaining about load times
[[We write all migrations by hand.]]
please dont change the function signature
The variable is defined in the wrong scope I think
[[the admin panel is built with Retool]]
let me paste the config
Great, the tests pass now. Commit with a sensible message.
[[money is always a Decimal, never a float]]
I don't like the name, pick another
we should add more tests
[[we went with sqlite because the app is single user]]
hold on, phone call
[[The repo uses conventional commits.]]
Every time I save, the dev server restarts twice
[[dont ever commit the .env file]]
Make the sidebar collapsible. It should remember its state.
The new endpoint must return 201 with the created object.
looks like the lock is never released
[[Prod runs on three bare-metal boxes in Frankfurt.]]
i always forget the tar flags
we never got an answer from support
[[We follow the Google style guide for C++.]]
All the images are served as 404s after the move
how are passwords hashed here
[[Webhooks are signed with HMAC-SHA256.]] Write the verifier.
try again without the cache
use the helper from utils.py instead
[[The mobile team maintains the SDK.]]
I'm new to Rust so go slowly
[[We release every second Wednesday.]]
you always forget the imports
Never had this problem on Linux.
Show me where the token is stored in the session
[[Customer data must stay in the EU.]]
we use too many dependencies honestly
the loop runs on every keystroke, debounce please
[[let's stick with REST for the public API]]
no, the other file
[[Dates in the API are ISO 8601 strings.]]
Sounds good, go ahead
We were using Celery before but that's history
[[In tests, never hit the network.]]
the PR is ready for review
We require... actually let me ask the team first.
yes
[[Our linter is ruff.]] flake8 config can be deleted
I've been staring at the diff for hours
We could store the blobs in Postgres.
[[for new services we use Go]]
The docs are generated but the links are dead
Keep in mind [[the importer has to handle files over 2 GB.]]
TODO: always validate input
What if we never expire the cache
[[Nobody pushes directly to main.]]
delete the old branch and rebase mine on main
I want a table comparing the three libraries
"""

# Mostly near misses: the wording of a fact, without the fact.
FOURTH = r"""
we use the result in the next step
We store the value in a temp variable and return early.
I prefer not to say
we only have ten minutes left
the header must be missing
We never reach line 40.
we always end up in the else branch
our tests use a lot of memory
All three files need the same import.
never would have guessed
Always a pleasure.
we decided to call off the sync
let's go with your gut
The dropdown must close on blur for the ticket I'm doing.
the pod runs on node 3 according to kubectl
remember I asked about the cache earlier
we support the idea
every attempt needs a restart, annoying
I never use the mouse lol
We don't use the return value here.
the lock is never released
the config is generated in the wrong order
we are using more memory after upgrading
we're going with the flow
new error: the id must be unique
I hate mondays
Do we follow semver. I forget
my editor is frozen
we ship in two days
The vendor's guide states that clients must use TLS 1.3.
[[We sign every release with cosign.]]
[[Background jobs must be idempotent.]]
[[never use floats for currency]]
[[we host our own GitLab]]
[[The public site is served from Cloudflare Pages.]]
[[Test files go in a __tests__ folder.]]
[[we agreed on a 100 character line limit]]
[[I prefer tabs.]]
[[Our API follows JSON:API.]]
[[Audit logs are retained for seven years.]]
"""

# An ordinary mix again, written last.
FIFTH = r"""
getting ECONNREFUSED on port 5432 when i run the seed script
[[We use Alembic for migrations]], so don't write raw DDL.
Could you split the file into two modules?
[[never swallow exceptions silently]]
The spinner never goes away after login.
cool, ship it
[[Our staging environment is called sandbox.]]
We call the API and the body comes back empty
i need a query for monthly active users
[[We decided to use feature flags instead of long-lived branches.]]
Is there a reason the worker has to be single threaded
[[uploads are limited to 25 MB]]
The chart should show the last 30 days.
[[Always put the ticket number in the PR title.]]
I tried clearing the cache, no luck
not sure we need a queue at all
[[we don't use barrel files]]
Make sure the tests still pass.
[[The legacy importer is off limits.]]
oops wrong window
we found the leak, it was the logger
[[Emails are sent through Postmark.]]
The tooltip is rendered under the modal
explain like I'm five
[[I prefer pytest fixtures over setUp methods.]]
We should probably document the flags.
let's start with the models
[[Shared types belong in packages/types.]]
my build takes 9 minutes, help
we want the report by Friday
[[The CLI must work offline.]] How do we bundle the data?
You must have misread, the file is called app.ts
[[we run the load tests weekly]]
Don't worry about styling.
All good on my end
[[going forward we review every dependency bump]]
the date is formatted as 1970 in the table
I always mix up left and right joins
[[We target Android 10 and newer.]]
revert the last change
We need a name for the new package.
[[Protobuf definitions are the source of truth.]]
the job runs every time I push, which is odd
here's what I have so far
[[Each tenant has its own database.]]
we moved the button yesterday and broke the layout
That's a lot cleaner, thank you.
btw [[we bill in euros only]]
Never knew you could do so much with jq
Keep going.
"""

# Scored once, on the finished rules. Tuning on these would spoil the published figure.
HELD_OUT = r"""
[[We use Playwright for browser tests.]] The login spec is timing out though.
why is the bundle 4MB
The avatar is cropped on Safari.
[[never store tokens in localStorage]]
alright lets tackle pagination
[[Our backend is written in Kotlin.]]
I pulled main and now nothing compiles
[[we always wrap errors with context]]
can u add logging around the retry
We get about 200 duplicates per run.
[[All SQL must be parameterised.]]
That's not what I asked for.
the import is sorted differently by my IDE
[[We chose Tailwind for styling.]]
Perhaps the index is missing.
[[The gateway strips the X-User header from incoming requests.]]
Print the first ten rows.
we have 40 open PRs, send help
[[from now on write commit messages in English]]
I don't understand the second paragraph
[[Fixtures are kept in spec/support.]]
the form submits twice when I double click
do you always need a lock there
[[i work on a mac]]
We tried Bazel once.
No need to explain, just give me the diff.
[[Breaking changes require a major version bump.]]
The export must finish before I can test
ty
[[we don't commit lockfiles for libraries]]
My manager wants everything in Confluence.
Let's see what the profiler says.
[[The cluster is managed by the platform team.]]
we log in and get redirected to a blank page
Swap the two arguments.
Note that [[the sandbox has no internet access.]]
I never remember the syntax for awk
[[We decided not to support nested folders.]]
Everything works except the search box.
is staging deployed from main
[[Passwords are hashed with argon2id.]]
the old code always returned an empty list
Bump the version and tag the release.
[[Accessibility is a hard requirement for us.]]
We need to talk about the cache.
looks right to me
[[we prefer boring technology]]
The tests run on my branch take ages
Here is the schema, tell me what you think.
[[Timeouts are configured in settings.toml.]]
one sec
We're almost done, just the docs left.
[[Always ask before running a migration.]]
I used sed and it mangled the file
Users are logged out after a few seconds, no idea why
[[our team uses Linear for tickets]]
what does the -p flag do
Put the helper next to the other ones.
[[Images are resized at upload time, not on request.]]
we both know that won't scale
"""
