"""Mask the secrets of a conversation: those that files hold, and those told in a sentence.

Invariant: every pattern starts at a keyword and is bounded or possessive, so time is linear.
"""

import re

from theus.text.secrets import MASK, mask_secrets

_PASSWORD = r"pass(?:word|wd|phrase|code)s?|(?<![a-z])(?:pwd?|pin(?= is| code)|creds|credentials?)"
_OTHER = r"secret|token|(?:api|access|private|secret|license)[ _-]?key|(?<![a-z])(?:key|pass)"
_VALUE = r"""(?P<value>"[^"\n]{1,200}"|'[^'\n]{1,200}'|`[^`\n]{1,200}`|[^\s"'`]\S{0,400}+)"""
_LINK = r"(?:[ \t]++(?:is|was|are|be|to|as|equals)\b|['’]s\b|[ \t]*+(?:=>|->|[:=]))"
_OWNER = r"(?:[ \t](?:for|of|on|in|to|we|i|you)(?:[ \t][^\s:=]{1,60}+){1,5}?)??"
_NOW = r"(?:[ \t]++(?:now|still|just|always|currently|actually|(?:set|changed|reset)[ ]to)\b){0,2}"
_NAMED = rf"(?:(?P<password>{_PASSWORD})|{_OTHER})\b[*`\"']{{0,2}}"
# In a lookahead, so that a harmless match does not hide a keyword inside it.
_TOLD = re.compile(rf"(?={_NAMED}{_OWNER}(?P<link>{_LINK}){_NOW}:?\s{{0,4}}{_VALUE})", re.I)
_ADJACENT = re.compile(rf"(?={_NAMED}[ \t]{{1,4}}{_VALUE})", re.I)
_BACKWARDS = re.compile(rf"(?<!\S){_VALUE} (?:is|as) (?:the|my|our) (?:\w++ )?{_NAMED}", re.I)
# A passphrase is several words, so it runs to the end of the clause.
_PHRASE = re.compile(r"passphrase(?: is|:) (?P<value>[a-z]++(?: [a-z]++){2,11})", re.I)
_LOGIN = re.compile(
    r"\b(?:log ?in|sign in|creds|credentials)(?: (?:is|are|with|as)|:) "
    r"[\w.@-]{1,60}+(?: / |[/:])(?P<value>[^\s/]++)(?!/)",
    re.I,
)
_CJK = re.compile(
    r"(?:密码|密碼|口令|密钥|令牌|パスワード|トークン|비밀번호)"
    r" ?[是为為は는:：=] ?(?P<value>[!-~]++)"
)
_LONGEST_SECRET = 380
_REST = re.compile(r"\S+")
# What follows "the password is" when the sentence is about the password and does not give it.
_DESCRIPTION = re.compile(
    r"""(?:hash|stor|encrypt|salt|requir|expir|rotat|generat|manag|logg|check|validat|reject|accept
    |chang|mask|leak|expos|sav|pass|us|load|compar|verifi|ignor|provid|shar|cach|fetch|inject
    |encod|print|updat|defin|configur|truncat|need|hardcod|revok|work|fail|gett|be)(?:ed|ing)
    |usually|really|probably|never|only|also|kept|read|sent|wrong|empty|reset|longer|shorter
    |missing|invalid|valid|optional|from|what|that|this|same|blank|correct|incorrect
    |null|none|true|false|with|under|inside|plain|plaintext|weak|strong|long|short
    |secret|case|your|their|gone|fine|there|here|mandatory|shown|hidden|written
    |bcrypt|argon2(?:id)?|scrypt|str|string|pass|fail|green|part|make""",
    re.I | re.X,
)
_HARMLESS = re.compile(
    r"\$\{?\w+\}?|<[^>]*>|[A-Z]+(?:_[A-Z0-9]+)+|[\w.]+\(.*|(?:~|\.{0,2})/[\w./-]+|\d{1,3}[a-z]{0,4}"
    r"|(?i:(?:sha|aes|rsa|[hre]s|ed|base|utf|oauth|uuid|argon|pbkdf|u?int)[v-]?\d+(?:id)?)"
)


def masked(text: str) -> str:
    text = mask_secrets(text)
    spans = []
    for pattern in (_TOLD, _ADJACENT, _BACKWARDS, _LOGIN, _CJK):
        for found in pattern.finditer(text):
            start, value = found.start("value"), found["value"]
            if value[0] in "\"'`":
                start, value = start + 1, value[1:-1]
            else:
                value = value.rstrip(".,;:)?")
            named = pattern in (_LOGIN, _CJK) or bool(found["password"])
            if _is_secret(value, is_password=named, told=pattern not in (_ADJACENT, _BACKWARDS)):
                spans.append((start, start + len(value)))
    for found in _PHRASE.finditer(text):
        if not any(map(_DESCRIPTION.fullmatch, found["value"].split()[1:])):
            spans.append(found.span("value"))
    pieces = []
    done = 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += [text[done:start], MASK]
        # The patterns read only the head of a very long value.
        if end > done and end - start > _LONGEST_SECRET and (rest := _REST.match(text, end)):
            end = rest.end()
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def _is_secret(value: str, *, is_password: bool, told: bool) -> bool:
    if len(value) > _LONGEST_SECRET:
        return True
    if len(value) < 4 or _HARMLESS.fullmatch(value):
        return False
    if is_password and told:
        return _DESCRIPTION.fullmatch(value) is None
    # Tokens and keys are also things in parsers and maps, so the value must look made up.
    has_digit = any(map(str.isdigit, value))
    return (has_digit and len(value) >= 6) or (told and len(value) >= 16 and value.isalpha())
