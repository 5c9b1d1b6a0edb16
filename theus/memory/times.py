"""Times as notes, snapshots and transcripts write them: ISO 8601, in UTC unless they say."""

from datetime import UTC, datetime


def stamp(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


def moment_of(time: str) -> datetime | None:
    try:
        moment = datetime.fromisoformat(time)
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        return None
