"""Keep the conversation, so that a context package can carry it."""

from collections.abc import Sequence

from theus.config.settings import load_settings
from theus.errors import TheusError
from theus.memory.sessions.records import (
    History,
    Recorded,
    Session,
    SessionList,
    Transcript,
    Turn,
)
from theus.project.arguments import at_least
from theus.project.settling import Settling


class Sessions(Settling):
    def history(self) -> History | None:
        """The live session, if there is one. This writes nothing."""
        stored = self._session_folder().newest_open()
        if stored is None or not stored.is_live(load_settings(self.root).session.resume_hours):
            return None
        meta, turns = stored.meta, stored.turns
        earlier, recent = turns[: meta.condensed], turns[meta.condensed :]
        return History(stored.id, meta.topic, meta.summary, earlier, recent, stored.notices)

    def add_turns(
        self,
        turns: Sequence[Turn],
        *,
        topic: str | None = None,
        budget: int | None = None,
        program: str = "session",
        resent: bool = False,
    ) -> Recorded:
        """Add to the live session, or begin one.

        If history outgrows its share of a package of `budget` tokens, the user's facts are saved
        as notes and older turns are condensed. With `resent`, the list may start with turns that
        were added before, and those are passed over.
        """
        settings = load_settings(self.root).session
        budget = settings.budget if budget is None else budget
        at_least(1, budget=budget)
        left = budget - self._standing_cost(budget)
        bound = int(settings.history_share * left)
        return self._keeper(program).add(turns, bound, topic=topic, resent=resent)

    def end_session(self, *, program: str = "session") -> Recorded:
        """Save the open session's facts and its summary. The next turn begins another."""
        return self._keeper(program).end()

    def sessions(self) -> SessionList:
        """Every session, the newest first. Those that have lapsed are summarised on the way."""
        results: list[Session] = []
        notices: list[str] = []
        ids = self._session_folder().ids()
        for session_id in reversed(ids):
            transcript = self._transcript(session_id, is_newest=session_id == ids[-1])
            results.append(transcript.session)
            notices += transcript.notices
        return SessionList(results, notices)

    def session(self, session_id: str | None = None) -> Transcript:
        """Every turn of a session: by its id or either end of that, else the newest."""
        ids = self._session_folder().ids()
        if not ids:
            raise TheusError("There is no session yet. Begin one with `theus session add`.")
        wanted = session_id or ids[-1]
        found = [each for each in ids if each.startswith(wanted) or each.endswith(wanted)]
        found = [wanted] if wanted in ids else found
        if len(found) != 1:
            which = f"{len(found)} sessions match" if found else "No session has the id"
            raise TheusError(f"{which} {wanted!r}. `theus session list` shows the ids.")
        return self._transcript(found[0], is_newest=found[0] == ids[-1])

    def _standing_cost(self, budget: int) -> int:
        """The tokens that standing text takes by default at `budget`. It needs no index."""
        from theus.context.preamble import read_standing
        from theus.context.sharing import share_standing, standing_cap
        from theus.text.tokens import estimate_tokens

        settings = load_settings(self.root).context
        standing = read_standing(self._library(), settings.instructions)
        printed = share_standing(standing, "text", standing_cap(budget, settings.standing_tokens))
        return sum(estimate_tokens(each.text) for each in printed)

    def _transcript(self, session_id: str, *, is_newest: bool) -> Transcript:
        folder, hours = self._session_folder(), load_settings(self.root).session.resume_hours
        stored = folder.load(session_id)
        notices, is_live = stored.notices, is_newest and stored.is_live(hours)
        if self._refresh and (stored.is_rebuilt or (stored.is_open and not is_live)):
            notices = list(dict.fromkeys(notices + self._settle([session_id])))
            stored = folder.load(session_id)
        return Transcript(stored.described(live=is_live), stored.turns, notices)
