"""English words that developers use for one another, for ranking notes without a model."""

from functools import cache

from theus.text.terms import stem

_GROUPS = """database db datastore, store storage save persist keep kept, delete remove erase purge,
login logon signin auth authentication authenticate, error exception failure fail crash,
config configuration setting option, money price amount currency monetary cost,
deploy deployment release ship rollout publish, limit cap maximum max quota throttle,
expire expiry expiration ttl lifetime, library dependency package, id identifier,
retry reattempt, timezone utc, doc documentation readme, folder directory, customer client,
image picture photo thumbnail, fast speed slow performance latency, email mail smtp,
password credential secret, permission authorization role privilege, prod production live,
undo revert rollback, log logging logger, bug defect regression, flaky intermittent random,
translate translation localization locale i18n, upload attach attachment, big large huge size,
start launch boot startup, stop shutdown terminate kill, build compile, install setup,
upgrade update bump, repository repo, pr merge, endpoint route api, job task worker queue,
schedule cron nightly periodic, backup snapshot restore, cache memoize, encrypt encryption tls,
monitor metric alert dashboard, lint linter formatter, date time timestamp, page pagination,
search lookup query, payment charge billing invoice, refund reimburse, user account,
flag toggle, schema migration column, mock stub fake, concurrent parallel thread race,
memory ram heap, disk volume, browser frontend ui, server backend, container docker,
accessibility a11y aria, duplicate twice idempotent, privacy gdpr pii, outage incident downtime,
deprecated legacy obsolete, forbidden banned disallowed, approve approval review,
notification notify, phone mobile, env environment, vulnerability cve security"""


def synonyms_of(word: str) -> tuple[str, ...]:
    return _groups().get(stem(word), ())


@cache
def _groups() -> dict[str, tuple[str, ...]]:
    groups = (tuple(group.split()) for group in _GROUPS.split(","))
    return {stem(word): group for group in groups for word in group}
