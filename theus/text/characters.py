"""What a character outside ASCII costs an LLM, in hundredths of a token.

Invariant: a character costs about what it does alone under the dearer of cl100k_base and
o200k_base, so rare words are not underrated. Only Russian letters count on joining up.
"""

from bisect import bisect_right

# Those that are one token under both.
_WHOLE = frozenset(
    "\u0080\u0092\u00a0\u00a1\u00a2\u00a3\u00a4\u00a5\u00a6\u00a7\u00a8\u00a9\u00aa\u00ab\u00ac"
    "\u00ad\u00ae\u00af\u00b0\u00b1\u00b2\u00b3\u00b4\u00b5\u00b6\u00b7\u00b9\u00ba\u00bb\u00bc"
    "\u00bd\u00be\u00bfÀÁÂÃÄÇÉÍÎÐÑÓÖ×ÚÜßàáâãäåæçèéêëìíîïðñòóôõöøùúûüýāăąćčĐđēęěğīİıłńōőœřśşšţťūůű"
    "źżžơưșț\u0259\u0275\u0300\u0301\u03ac\u03ad\u03ae\u03af\u03b1\u03b2\u03b3\u03b4\u03b5\u03b7"
    "\u03b8\u03b9\u03ba\u03bb\u03bc\u03bd\u03bf\u03c0\u03c1\u03c2\u03c3\u03c4\u03c5\u03c6\u03c7"
    "\u03c9\u03cc\u05d0\u05d1\u05d3\u05d4\u05d5\u05d7\u05d9\u05dc\u05de\u05e0\u05e2\u05e8\u05e9"
    "\u05ea\u060c\u0623\u0625\u0627\u0628\u0629\u062a\u062b\u062c\u062d\u062e\u062f\u0630\u0631"
    "\u0632\u0633\u0634\u0635\u0636\u0637\u0638\u0639\u063a\u0641\u0642\u0643\u0644\u0645\u0646"
    "\u0647\u0648\u0649\u064a\u064e\u064f\u0650\u0651\u0652\u067e\u06a9\u06af\u06cc\u0902\u0915"
    "\u0924\u0928\u092a\u092e\u0930\u0932\u0938\u0939\u093e\u093f\u0940\u0941\u0947\u094b\u094d"
    "\u09a8\u09b0\u09be\u09bf\u09c7\u09cd\u0bbf\u0bc1\u0bcd\u0d4d\u0e01\u0e02\u0e04\u0e07\u0e08"
    "\u0e0a\u0e13\u0e14\u0e15\u0e16\u0e17\u0e19\u0e1a\u0e1b\u0e1c\u0e1e\u0e21\u0e22\u0e23\u0e25"
    "\u0e27\u0e2a\u0e2b\u0e2d\u0e30\u0e31\u0e32\u0e33\u0e34\u0e35\u0e37\u0e38\u0e39\u0e40\u0e41"
    "\u0e43\u0e44\u0e47\u0e48\u0e49\u0e4c\u17b6ạảấầẩậắặếềểệỉịọỏốồổỗộớờởợụủứửữự\u200b\u200c\u200e"
    "\u2010\u2011\u2013\u2014\u2015\u2018\u2019\u201a\u201c\u201d\u201e\u2020\u2022\u2026\u2030"
    "\u2032\u2033\u203a\u203b\u2082\u20ac\u2122\u2190\u2191\u2192\u2193\u2212\u2500\u2501\u2502"
    "\u2550\u2551\u2557\u255d\u2588\u2591\u25a0\u25ba\u25cf\u2605\u2606\u2634\u2640\u2665\u266a"
    "\u2714\u2800\u3000\u3001\u3002\u300a\u300b\u300c\u300d\u300e\u300f\u3010\u3011\u301cあいうえ"
    "おかがきくけこごさざしじすせそただちっつてでとどなにのはばまみめもやよらりるれろわをんアィイ"
    "ウェエオカキクグコサシジスズセタダチッテデトドナニバパビピフブプペポマムメャュョラリルレロン"
    "\u30fb\u30fc一万三上下不与专业东两个中串为主么义之也书了事二于五些交产享京人亿今介从他付代以"
    "们件价任份企优会传但位体何余作你使例供価保信修倍值停像元先入全公共关其具内円册再写出击分列则"
    "初利别到制前力功加务动動包化北区十午华单南即历原去县参及友反发取变口只可台右号司合同名后向否"
    "含听启告员周命和品哈商問器四回因国图土在地场址型城基報場填增声处备复外多大天失头女好如始子字"
    "存学安宋完定实审客家容密对导将小少尔就局展山岁州工左已市布常平年并广序库应店度建开异式引张当"
    "录形影径待後得微心必志态思性总息您情意感成我或户所手打找技投报拉持指按换据排接推提播支收改放"
    "政效数整文料断新方族无日时明易星是時景更最月有服期木未本机权束条来板构析果查标样核格案检模次"
    "款止正此步歳段每比民気水求江汽没治法注活流海消清游源火点無然片版物特率环现球理生用由电男画界"
    "番登的监目直相省看県真知码确示社票私种科秒称移程稍税稿空立站章端笑符第等签简算管箱米类系素索"
    "约级线组经结给络统编网置美老考者而联能自至色节英藏行表装西要見见规视角解言計記話読计认议记论"
    "设证评试话询该详语误说请读调象责败账货购费资起超路身车转软载辑输达过运近还这进连述退送选通速"
    "造連道邮部都配释里重量金钟钮链销错键长開間関门闭问间队阳陆限院除雅集雷需非面音页项预频题额首"
    "验高黑가간값개거게결경고공과구그글기나내는능니다당대도동되된드든들디라래러력로록료류른를름리"
    "만메면명목문미버번보복부분비사산상색생서성세션소수스습시식신아야어에여열오와요용우운원위으은"
    "을음의이인일임입자작장재적전정제져조주지진째체출치크태터턴트튼하한할함해호화환회\ufe0f\ufeff"
    "\uff01\uff08\uff09\uff0c\uff0d\uff0e\uff0f\uff10\uff11\uff12\uff13\uff14\uff15\uff16\uff17"
    "\uff18\uff19\uff1a\uff1b\uff1e\uff1f\uff3e\uff5e\uff65\uffe5\ufffd"
)

# The cost of the others, from this code point on. Rare scripts cost a token a byte.
_STARTS, _COSTS = zip(
    (0x0000, 0),
    (0x0080, 211),
    (0x0400, 150),  # Cyrillic capitals
    (0x0430, 76),  # Russian small letters
    (0x0450, 150),
    (0x0460, 211),
    (0x0800, 300),
    (0x0900, 200),  # Devanagari to Gujarati
    (0x0B00, 300),
    (0x0E00, 200),  # Thai
    (0x0E80, 300),
    (0x1E80, 200),  # Vietnamese
    (0x1F00, 300),
    (0x2000, 200),  # Punctuation
    (0x20C0, 300),
    (0x3000, 200),  # CJK punctuation and kana
    (0x3100, 300),
    (0x4E00, 245),  # Han
    (0xA000, 300),
    (0xAC00, 270),  # Hangul
    (0xD7B0, 300),
    (0x10000, 400),
    strict=True,
)


def character_cost(character: str) -> int:
    return 100 if character in _WHOLE else _COSTS[bisect_right(_STARTS, ord(character)) - 1]
