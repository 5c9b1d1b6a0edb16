"""The English wording that marks a statement as lasting.

The patterns read one short sentence in lower case, without apostrophes (people drop them), in
which each name of code and each quoted phrase stands as the word `_name`.
"""

import re


def wording(pattern: str) -> re.Pattern[str]:
    """A pattern that may be wrapped after any `|`, and whose spaces count."""
    return re.compile(re.sub(r"\n *", "", pattern))


FILLER = wording(
    r"""(?i)(?:(?:ok(?:ay)?|so|well(?=,)|oh|ah|um+|hm+|yeah|yep|yes|no(?=,)|nope|right(?=,)|alright|
    and|but|also|plus|btw|by the way|anyway|actually|honestly|basically|hey|hi|hello|please|pls|plz|
    (?:thanks|thank you|thx|great|cool|nice|perfect|good|sorry|sure|fine|again|agreed)(?= ?[,!-])|
    one (?:more|last|other) thing|heads[ -]up|for context|to be clear|just to be clear|fwiw|lol|
    correction|i mean|wait|fyi|just fyi|just so (?:you|u) know|for the record|as i said|ps|
    for future reference|(?:remember|note|keep in mind|bear in mind|don['’]?t forget)(?: that|
    (?! to))|
    (?:(?:quick|some|more) )?(?:context|background)[\w ]{0,24}(?=:)|one thing[\w ]{0,24}(?=:)|
    after (?:some|much|a long) \w+(?=,)|i meant|(?:quick )?reminder|important(?=:)|nb)(?:[,:!]|
     [-–—])? +)+"""
)
ASKED_TO_KEEP = wording(
    r"(?i)\b(?:remember|(?:keep|bear) in mind|for the record|for future reference|t forget)\b"
)

_FROM_NOW = r"from now on|going forward|from here on|in (?:the )?future|as a rule|henceforth"
_PROJECT = r"repo|repository|project|codebase|code base|team|monorepo|company|org|app|service"
_ADVERB = r"(?:(?:always|never|only|also|all|usually|generally|still|strongly|really|much|now) )*"
_NOT = r"(?:(?:dont|do not|doesnt|does not|no longer|cant|cannot|wont|will not|must|must not) )?"
_PRACTICE = r"""(?:use|prefer|follow|store|deploy|target|support|require|pin|squash|rebase|allow|
    avoid|host|version|lint|indent|treat|vendor|maintain|enforce|encrypt|rotate|prefix|release|
    ship)"""
# These also tell the steps of a story ("we call it and get None"), so they need a sign of habit.
_ACTION = r"""(?:keep|run|write|name|merge|commit|track|log|test|format|put|publish|generate|manage|
    tag|sign|mock|call|cut|accept|bill|build|do|branch|review|document|cache|develop)"""
_HABIT = r"""(?:all|every\w*|nightly|weekly|monthly|here|\w+[^su]s (?:in|with|as|on|under|via))\b"""
_SUBJECT = r"(?:(?!(?:we|i|you|that|which|my|is|was|and|to) )[\w/+#.-]+ ){1,5}?"
# A bare plural speaks of a whole kind: "invoices are ...".
_KIND = r"(?!the |some |both |most |two |our )(?:[a-z_-]+ ){0,2}(?:[a-z-]+[^su ]s|data)"
_KEPT = r"""(?:stored|kept|written|generated|managed|owned|maintained|hosted|deployed|named|pinned|
    defined|configured|handled|versioned|prefixed|signed|built|published|tracked|measured|served|
    encrypted|hashed|formatted|released|squashed|rotated|cut|vendored|represented|backed|done|
    sent|limited|capped|
    returned|rebuilt|isolated|retained|reviewed|encoded|expressed|scoped|validated|partitioned)"""

# Orders and declarations that say of themselves that they last.
STANDING = wording(
    rf"""\b(?:{_FROM_NOW})\b(?!,? (?:im|i am|ill|i will) (?!us|on ))|
    ^(?:(?:final |team |house |ground |the )?(?:decision|rule|convention|policy|preference)|
    decided|rule of thumb|style note): |
    ^(?:in [^,]+, |when(?:ever)? [^,]+, |for [^,]+, |you (?:should|must) |make sure (?:to|you) |
    remember to |lets |i want you to )?(?:please )?(?:always|never(?! mind)|(?:dont|do not) ever)[ ]
    (?!(?:\w+[^e]ed|\w\w+[^sr]ing|\w+[^su]s|seen|heard|had|been|thought|knew|got|saw|gonna|the|a|an|
    good|nice|fun|happy|again|ever again|forget how|say never|something|so|in|on|with)\b)|
    ^(?:dont|do not) (?:introduce|add|create) (?:any )?new |
    ^stop (?:adding|using|putting|writing) (?!the |my )\w+s\b|
    ^no (?:[\w-]+ ){{1,3}}(?:allowed|in (?:this|our) (?:{_PROJECT}))\b|
    ^(?:whenever|every time|any ?time|each time) you |
    ^(?:prefer|favou?r) .*\b(?:over|to|instead of|rather than)\b|
    ^(?:use|dont use|do not use|avoid|write|keep|no|stick to|stick with) .*
    \b(?:everywhere|anywhere|throughout|by default|ever|for (?:all|every|any|new)|in (?:all|any|
    new)|
    in (?:this|our) (?:{_PROJECT})|across the|(?:all|your) (?:answers|replies|responses))\b"""
)
DECIDED = wording(
    r"""^(?:we|the team|weve|(?:i|ive)(?=.* (?:use|store|keep|drop|over|on|against|
    as|for) ))(?: have|
     has)?(?: all| finally| already)?[ ]
    (?:decided (?:to|on|that|against|not)|agreed (?:to|on|that|not)|settled on|standardi[sz]ed on|
    chose|chosen|opted (?:for|to)|went with|picked .* (?:over|for|as)|adopted|ruled out)\b|
    ^(?:we|weve)(?: have)? (?:(?:switched|migrated|moved) (?:from|to|off|away)|dropped .*support|
    stopped (?:using|supporting)|banned|deprecated)\b|
    ^(?:lets|well|we will|were|we are|were going to|were gonna|we are going to)[ ]
    (?:go with|going with|stick(?:ing)? (?:with|to)|standardi[sz](?:e|ing) on|staying (?:on|
    with))\b|
    ^(?:well|we will|were going to|were gonna) (?:use|store|keep) (?!an? |the ).*\b(?:for|as|in) |
    ^(?:lets (?:use|store) (?!an? |the |_name).*\b(?:for (?:all|every\w*|our)|as (?:our|the))) |
    ^(?:were|we are) (?:dropping|deprecating|retiring|moving away from|migrating to) |
    ^(?:decided (?:to|on|against)|going with .* for|settled on)\b|
    ^(?:the|our) (?:\w+ )?(?:decision|convention|policy|rule|standard)(?: here|
     for [\w ]+?)? is\b"""
)
PRACTISED = wording(
    rf"""^(?:(?:in|on|for|at) [\w ]{{1,30}}?,? |here,? |by convention,? )?
    (?:we {_ADVERB}{_NOT}{_ADVERB}{_PRACTICE} |we {_ADVERB}{_ACTION} (?!\w+ing )(?:.* )?{_HABIT}|
    we (?:dont|do not) {_ACTION} (?!much|any|the )|(?:we are|were) (?:only )?using (?!\d|up|too))|
    ^we (?:always|never|only) (?:{_ACTION}|push|force|retry|edit|delete|expose|return|add|send|
    sup+ort)\b|
    ^(?:were|we are) (?:on \w+ (?:v?\d|_name)|on _name|an? \w+ shop)|
    ^i {_ADVERB}(?:prefer|use .* (?:as my|on my|for all|for everything)|work (?:on|in)[ ]
    (?:an? )?(?:mac|macos|windows|linux|ubuntu|wsl))\b|
    ^(?:im|i am) on (?:an? )?(?:mac|macos|windows|linux|ubuntu|wsl)\b|
    ^(?:id|i would) rather have .* than |^i (?:always|never) (?:want|use|write|run|squash|rebase)\b|
    ^i {_ADVERB}(?:like|want) (?:my |your )?(?:answers|replies|responses|explanations|commits)\b|
    ^i {_ADVERB}(?:dont like|do not like|dislike|hate) (?!how|when|the|your|my|being)
    (?:\w+ ){{0,2}}\w+[^sy]s\b|
    ^my (?:name|editor|shell|time ?zone|os|ide|preferred \w+|\w+ of choice|preference) is\b|
    ^(?:im|i am) (?:the |an? )(?:\w+ ){{0,2}}(?:maintainer|developer|engineer|lead|owner|dev)\b"""
)
# Statements about the system. The same shapes also report faults, so more doubts apply to them.
DESCRIBED = wording(
    rf"""^{_SUBJECT}(?:must|(?:should|shall|may) (?:always|never|only)|
    (?:has|have|needs?) to (?:stay|remain|go through))\b|
    ^(?:all|every|new|any) {_SUBJECT}(?:should|needs?|has to|have to|requires?|uses?)\b|
    ^{_KIND} (?:use|are (?:immutable|idempotent|unique|case-\w+|uuid\w*|named after))\b|
    ^(?:nobody|no one) (?:may|is allowed to|pushes|commits|merges|deploys)\b|
    ^only {_SUBJECT}(?:(?:is|are) allowed to|may) |^{_SUBJECT}(?:is|are) .*\bby design\b|
    ^(?:(?:all|new) {_SUBJECT}|{_KIND} |config |\w+ code )go(?:es)? (?:in|under|through|to)\b|
    ^{_SUBJECT}(?:lives? (?:in|under|at|next to)|belongs? (?:in|to|under)|
    go(?:es)? out (?:on|every)|owns|maintains|
    (?:runs?|deploys?) (?:on|every|nightly)|
    listens on|(?:happen|ship)s? (?:every|on \w+days)|expires? after|
    requires? (?:\w+ )?(?:approval|review)s?|
    (?:is|are) (?:always |never |only |all |auto-?)?{_KEPT} (?:in|as|by|with|on|to|from|under|at|
    via|
    for \w+ (?:days|months|years)|through|every|using|nightly|daily|weekly)|(?:is|are) (?:always|
    never) (?:in )?(?:{_KEPT} \w+|utc|_name|.*, never )|
    (?:is|are) (?:deprecated|frozen|read-only|forbidden|banned|not allowed|off[ -]limits|mandatory|
    (?:in )?(?:utc|iso[ -]?\d+)|append-only|generated|the (?:single )?source of truth|our \w+))\b|
    ^(?:our|the|this) (?:(?:\w+ )?(?:{_PROJECT})|backend|frontend|api|ci|stack|cli)[ ]
    {_ADVERB}{_NOT}(?:uses?|targets?|supports?|follows?|requires?)\b|
    ^our {_SUBJECT}(?:uses?|(?:is|are) (?:called|named|(?:on|in|at) _name))\b|
    ^(?:our|the) (?:\w+ )?(?:(?:default|main|release|production|prod|staging|primary)[ ]
    (?:branch|database|db|region|url|host|cluster|bucket)|(?:minimum|min) [\w ]+? version|
    (?:max|maximum) [\w ]+?|line length|rate limit|package manager|test runner|entry ?point) is\b|
    ^our (?:\w+ )?(?:database|db|stack|orm|linter|formatter|framework|ci|cloud|provider|sla) is\b"""
)
