"""The English wording that keeps a sentence from being a fact, however firm it sounds.

The patterns read sentences in the form that `fact_wording` describes.
"""

from theus.memory.sessions.fact_wording import wording

QUESTION = wording(
    r"""[?？]|^(?:what|whats|why|how|hows|where|wheres|which|who|whos|whether|is|isnt|are|arent|am|
    was|does|doesnt|did|didnt|can|could|would|should|shouldnt|shall|will|has|any (?:idea|reason)|
    (?:do|dont|have|must|were) (?:we|you|i|they|the|all|u)|when (?:is|are|do|does|did|should|
    will))\b|
    \b(?:right|correct|or not|or what|or no|yeah|dont we|isnt it|do we)\W*$|
    , (?:is|are|does|do|can|could|should|would) (?:we|you|i|it|that|this|there)\b|
    , (?:what|who|where|how)\b|\bor (?:was|is|do|did|are) |\b(?:why|wonder\w*|curious|any idea|
    how (?:do|can|come|should)|(?:can|could) (?:you|u))\b"""
)
UNSURE = wording(
    r"""\b(?:maybe|perhaps|probably|prob|possibly|might|could|would|wed|i think|i guess|i believe|
    i suppose|i feel|i assume|i suspect|i hope|i thought|i doubt|iirc|afaik|imo|idk|not sure|unsure|
    pretty sure|seems?|apparently|supposedly|supposed to|in theory|ideally|hopefully|leaning|wish|
    considering|thinking|tbd|undecided|yet|someday|eventually|at some point|sometimes|kinda|sort of|
    if|whether|either|as far as i|last i|unless im|tentativ\w+|pending|used to|or something|
    likely|presumably|(?:perfect|ideal) world|on paper|postpone\w*|defer\w*|on hold|
    (?:decided|agreed) to (?:talk|discuss|wait|look|try|meet|think|revisit|ask|take|give|sleep|see)|
    dunno|must (?:have|ve) (?:been|\w+ed)|must be (?:a|an|some\w*|\w+ing|wrong|off|
    down|broken|stale|in there|nice)|looks like|sounds like)\b"""
)
PASSING = wording(
    r"""\b(?:for now|right now|for the (?:moment|time being|demo)|at the moment|atm|rn|currently|
    today|tonight|tomorrow|yesterday|temporar\w+|this (?:once|time|morning|afternoon|week|sprint)|
    until|till|just now|in the meantime|meanwhile|one-off|for a (?:sec|second|minute|bit|while)|
    while (?:i|we|im|were)|later|asap|last night|so far|(?<!from )(?<!we )now|lunch|coffee|dinner|
    ^my \w+ is (?:frozen|stuck|\w+ing)\b|
    (?:next|last) (?:week|sprint|time|month)|debugging|my (?:machine|laptop|branch)(?! is)|
    since (?:the|last|\w+day)|(?:after|with) (?:your|my) |(?:and|but) (?:then|get|got|nothing)|
    meeting|
    call it a|a break|to (?:debug|reproduce|see|check)|(?:for|in) (?:the|my) (?:repro|example))\b"""
)
REPORTED = wording(
    r"""\b(?:says?|said|saying|told|tells|claims?|claimed|wrote|according to|suggest(?:s|ed)|thinks|
    believes?|feels|wants us|mentioned|reckons|recommend(?:s|ed)|insists?|argue[sd]|i (?:read|
    heard)|(?:old|last|previous) (?:job|company|team))\b"""
)
SARCASM = wording(
    r"""\b(?:yeah right|as if|because (?:of course|apparently|who)|lol|lmao|haha\w*|jk|yolo|ugh|
    sigh|
    what could|of course|obviously|like (?:real|true)|pray\w*|suffer\w*|oh (?:great|sure|joy))\b|
    \s/s\b|[🙄🙃😂🤣🤡😉]|;\)|^sure,|\.\.\.$|…$"""
)
FAULT = wording(
    r"""\b(?:broken|fail(?:s|ing|ed)|crash\w*|down|flaky|slow|wrong|stuck|hang(?:s|ing)|bug(?:gy)?|
    weird|odd|strange|
    again|keeps|too (?:much|many|long)|forever|for some reason|somehow|incorrectly|twice|
    sorry|should (?:pass|work|be (?:green|fine|ok))|[45]\d\d(?:s| errors?)|please|pls|
    after the|(?:every|each) (?:keystroke|render|click|save)|
    by (?:mistake|accident)|red|a mess|out of|into (?:an?|the same)|suddenly|but)\b"""
)
# A walk through some code, or a passing measure of it.
NARRATED = wording(
    r"""\b(?:line \d|the (?:result|value|return|output|loop|else|next|previous|idea|flow)\b|end up|
    temp\b|a lot|lots of|(?:use|using) (?:more|less)|after \w+ing\b|
    earlier|annoying|
    in (?:\w+|a few) (?:minutes|hours|days|weeks)|the (?:ticket|task|mockup|pr) im?\b|
    call off|cancel the|i asked)"""
)
# "We use the cache" tells a step, and "the date is stored as text" may tell a fault. Such wording
# counts only if it names something or gives a scope.
DEFINITE = wording(
    r"""(?:we|were|we are|lets|well) (?:dont |do not )?(?:\w+|go(?:ing)? with) (?:the|an?)[ ]
    (?!.*(?:_name|\b(?:for|in|from|as|on|with|every|all|because)\b))|
    (?!.*(?:_name|nightly|daily|weekly|by design))the .*\b(?:(?:is|are) \w+(?:ed|en) |runs? )"""
)
# What a statement about the system cannot start with: a person, an order, or another clause.
NOT_A_SUBJECT = wording(
    r"""(?:i|im|ive|id|my|you|youre|he|she|we|lets|let|there|theres|here|something|someone|nothing|
    when|
    after|once|since|because|make|check|fix|add|run|show|explain|find|look|see|write|update|change|
    move|remove|delete|verify|confirm|ensure|tell|help|try|test (?:that|the)|create|put|rename|set|
    give|open|read|just|go|then|next|first|expected|got|getting|need|to|dont|do|refactor|implement|
    the (?:new|result|output|function|method|button|fix|problem|issue|error|test))\b"""
)
NO_CONTENT = wording(
    r"""(?:we|i|lets|well|were|are|use|go|going|with|the|a|an|to|on|for|always|never|do|dont|not|
    decided|agreed|chose|went|prefer|stick|from|now|yes|no|so|too|both|same|way|run|disagree|
    \w+ly)"""
)

# Words that point outside the sentence wherever they stand.
POINTING = wording(
    r"""\b(?:(?:this|these|those)(?! (?:repo|repository|project|codebase|code base|team|monorepo|
    company|org)\b)|above|below|the (?:former|latter|same(?! \w+ as)|other|rest)|
    (?:first|second|third|last|\w+er) (?:one|option|approach|way|idea|version)|
    (?:option|plan|approach) (?:\d|[a-d]|one|two)|your (?:\w+ )?(?:suggestion|idea|plan|approach|
    version|proposal|fix)|you (?:suggested|proposed|had|did|made|make|showed|gave)|what you|
    he|she|him|his|her|yours|there$)\b|
    (?:^|\b(?:do|use|with|on|for|like|to|of|in|from|about|against|prefer|touch|run|keep|store|call|
    chose|change|edit|commit|push|merge|write|put|support|allow|always \w+|never \w+) )thats?\b|
    \bthat\W*$"""
)
# These may point back to an earlier clause of the same sentence.
PRONOUN = wording(r"\b(?:it|its|itll|they|theyre|them|their)\b")
CLAUSE_BREAK = wording(
    r"[,;:(]| [-–—] |\b(?:because|since|so|and|before|after|without|when|unless)\b"
)

TAKEN_BACK = wording(
    r"""\b(?:(?:scratch|strike|forget|ignore|disregard|cancel) (?:all )?(?:that|it|this|what i)|
    never ?mind|nvm|just kidding|kidding|joking|jk|i take (?:that|it) back|on second thoughts?|
    (?:wait|actually|hm+),? no|no,? wait|thats (?:wrong|not (?:true|right)|outdated|no longer)|
    not any ?more|i was wrong|changed my mind|my (?:bad|mistake)|or (?:maybe|not)|not really|
    yeah,? right|said no one|dont quote me|(?:could|might) be wrong|just (?:for|this) \w+\W*$)\b|
    ^or .*|^(?:well,? )?at least .*|^(?:not|/s|i think|i guess|maybe|probably|right|for now|
    not sure|in theory|i wish)\b
    (?: though| anyway| at least)?\W*$"""
)
WHOLE_TURN_TAKEN_BACK = wording(r"\b(?:scratch|forget|ignore|disregard) (?:all|everything)\b")
CORRECTION = wording(
    r"(?:oh,? |hm+,? )?(?:actually|wait|sorry|oops|correction|i meant?|no,|er+m?)\W"
)
# After these, what follows is someone else's text or an imagined case.
FRAME = wording(
    r"""^(?:(?:lets |just )?(?:imagine|suppose|pretend|assume|say)|hypothetical\w*|what if)\b|
    \b(?:says?|said|wrote|writes|reads|sent|states|replied|translate|proofread|rewrite|rephrase|
    summari[sz]e|review|quote|excerpt|example|draft|options?|ideas?|alternatives|proposals?|pros|
    cons|
    todo|tasks?|steps|output|logs?|errors?|message|email|ticket|issue|comment|readme|docs?|post|
    article|from|true|this|text)\b[^:]*:$"""
)
RULES_HEADING = wording(
    r"\b(?:rules|conventions|preferences|decisions|standards|to remember)\b.*:$"
)
