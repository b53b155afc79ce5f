"""What the drafter knows about English, Swedish and German sentences."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from reread.errors import InputError
from reread.messages import Message

Pattern = re.Pattern[str]


class Frame(NamedTuple):
    """A way in which a sentence says what a term is, after Hearst's (1992) patterns.

    `before` must match at the end of the text before the term and its article, and `after` at the
    start of the text after the term. `strength`, up to 1, is how surely the rest of the sentence
    singles the term out. `least` is the chance of being a key term that the phrase needs.
    """

    before: Pattern
    after: Pattern
    strength: float
    least: float


@dataclass(frozen=True)
class Grammar:
    """The patterns of one language. Those for two terms match the whole text between them."""

    articles: Mapping[str, str]
    """Each article, with the class of articles that the same nouns can follow."""
    frames: tuple[Frame, ...]
    opener: Pattern
    """Words that only tie a sentence to the one before it, and can be left out."""
    dependent: Pattern
    """What shows that a sentence can't be understood alone."""
    anecdotal: Pattern
    """What shows that a sentence tells of one case, or says too little, unless it defines."""
    afterthought: Pattern
    """Where a sentence goes on after it is complete."""
    clause_break: Pattern
    """Where a sentence can be split into two that are each complete."""
    pronoun_subject: Pattern
    """A pronoun at the start of a sentence that stands for the subject of the one before."""
    names_previous: tuple[tuple[Pattern, str], ...]
    """How a sentence that names what the one before describes begins, with a plainer start."""
    scales: tuple[tuple[str, ...], ...]
    """Two opposite relations that can be asked for, and a third that is neither."""
    unasserted: Pattern
    """What shows, before such a relation, that it is supposed, denied or not a verb at all."""
    finite_verb: Pattern
    modals: frozenset[str]
    adjective: Pattern
    genus: Pattern
    """The start of a definition, up to the words that say what kind of thing the term is."""
    synonym: Pattern
    hypernym: Pattern
    sibling: Pattern
    which_term: str


def _words(pattern: str) -> Pattern:
    return re.compile(pattern, re.IGNORECASE | re.VERBOSE)


def _frame(before: str, after: str, strength: float, least: float) -> Frame:
    return Frame(re.compile(f"(?:{before})$", re.IGNORECASE), re.compile(after), strength, least)


_START = "^"
_CLAUSE_END = r"[.,;:—]| \(| – "

_EN_START = r"^(?:(?:in|for|to|within|according to) [\w’' -]{3,40}, )?(?:the (?:term|word) )?"
_EN_ADVERB = r"(?:(?:\w+ly|often|sometimes|then) )?"
_EN_OWNER = r"(?: (?:of|in|for|between) (?:an?|any|two) [\w-]+(?: [\w-]+)?)?"
_EN_NAMED = r"called|termed|known as|referred to as"
_EN_REMARK = (
    r"(?!(?:most|more|very|same|only|best|first|last|next|good|great|important|common|key|major|"
    r"main|useful|big|serious|significant|example|result|reason|subject|topic|focus|bit|little|"
    r"(?:\w+ ){0,2}(?:example|important|problem|part|issue|concern|topic|subject|controversial)|"
    r"central|crucial|essential|familiar|perfect|case|second|third|(?:[\w-]+ ){0,2}[\w-]+"
    r"(?:\.|, (?:as|and|but|so|since|independent)| and (?:has|is|can|so)| having| because))\b)"
)

_ENGLISH = Grammar(
    articles={"a": "a", "an": "a", "the": "the"},
    frames=(
        _frame(r"\. The term for that is ", _CLAUSE_END, 0.8, 0.1),
        _frame(rf"(?<!what )(?<!which )\b(?:is|are) {_EN_ADVERB}(?:{_EN_NAMED}|defined as) ", _CLAUSE_END, 1, 0.01),
        _frame(
            _EN_START,
            rf"{_EN_OWNER},? (?:(?:is|are|can be) {_EN_ADVERB}defined (?:as|to be)|refers? to|"
            r"states?(?: that|:)|means|equals the|is the (?:name|term)) ",
            1,
            0.02,
        ),
        _frame(_EN_START, rf"{_EN_OWNER} (?:is|are) (?:an?|the|any) {_EN_REMARK}", 0.9, 0.06),
        _frame(
            _EN_START,
            rf" {_EN_ADVERB}(?:(?:occurs?|happens?|results?|exists?) (?:when|if)|describes?|"
            r"consists? of|(?:holds|asserts|posits|argues|suggests|proposes|says) that) ",
            0.85,
            0.08,
        ),
        _frame(
            _EN_START,
            rf" are {_EN_REMARK}(?!examples)"
            r"(?:[\w-]+,? ){0,3}(?:\w+s|people|\w+ia) (?:that|which|who|whose|in which|with|of|used) ",
            0.85,
            0.06,
        ),
        _frame(
            rf"(?<!also )(?<! so )(?<!best )(?<!well )(?<!what is )(?<!what are )"
            rf"\b(?:{_EN_NAMED}|(?:we|\w+ists) (?:call|term)|given the name) ",
            rf"{_CLAUSE_END}|\)| (?:that|which|is|are)\b",
            0.8,
            0.03,
        ),
        _frame(
            r"(?<!\band )(?<!\bor )(?<!, )(?<!\bof )",
            r"(?:, (?:which (?:is|are) (?:an?|the)|which refers to|defined as|or the)|"
            r"(?:—|: )(?:an?|the)|, (?:an?|the) (?=[\w -]+ (?:of|that|in which)\b[^,]+\.$)) ?",
            0.7,
            0.25,
        ),
    ),
    opener=_words(
        r"""^(?:(?:however|thus|therefore|hence|so|also|finally|similarly|likewise|furthermore|
        moreover|additionally|conversely|consequently|indeed|instead|first|second|third|next|lastly|
        interestingly|actually|clearly|obviously|unfortunately|fortunately|ultimately|
        alternatively|specifically|nevertheless|meanwhile|still|again|then|now|
        in\ (?:addition|contrast|fact|general|other\ words|short|summary|particular|turn)|
        by\ (?:contrast|definition)|on\ the\ other\ hand|as\ a\ result|that\ is|of\ course|
        for\ (?:example|instance)|simply\ put|as\ (?:we|you)\ [\w\ ]{3,25}),\ |
        (?:but|and|yet|thus|hence|(?:note|recall|remember|notice)\ that)\ )|
        ,\ (?:however|on\ the\ other\ hand|in\ contrast|by\ contrast|then|therefore|in\ turn|
        for\ example|for\ instance),(?=\ )|(?<=\ is)\ (?:thus|therefore)(?=\ )"""
    ),
    dependent=_words(
        r"""\b(?:this|these|here|former|latter|aforementioned|previous(?:ly)?|preceding|
        figures?|fig|tables?|chapters?|section|appendix|video|website|link|click|simulation|credit|
        shown|illustrated|pictured|discussed|mentioned|described\ (?:in|above|below)|earlier|
        the\ following|as\ follows|respectively|let|my|the\ (?:author|text|diagram|graph|photo))\b|
        (?-i:\bI\b(?<![a-z]\ I)\ )|\b(?:above|below|later)[,.)]|\bsuch\b(?!\ as|\ that|\ a\ way)|
        \b(?:of|in|at|for|to|by|from)\ that\ (?!of|which)\w+[.,]|\bthose\ (?!who|that|with|in|of)|
        ^(?:[^,]{0,45},\ )?(?:it|its|they|their|he|she|his|her|that|both|each\ of)\b|
        ^(?:\w+\ ){0,3}(?:it|they|them|he|she|his|her|their|its)\b|
        ^(?:another|other|others|one\ such|some\ of|(?:an?|the)\ (?:other|second|third|fourth|last|
        final|next|same|result|remainder|rest|opposite|reverse|answer|reason|term\ (?:is|\w+s)|
        resulting|two|three|four|first\ (?:is|type|step))|see|consider|
        suppose|imagine|find|calculate|use|explain|describe|compare|name|identify|watch|learn|
        take|try|look|think|view|visit|explore|discuss|which|what|where|or|so|then|now)\b|
        ^the\ \w+\ (?:is|are)\ (?:\w+\ )?(?:called|known|termed|referred)|
        \b(?:in|see|by|as|of|from|and|to|is|are|the)\ ?[,.;)](?:\ |$)"""
    ),
    anecdotal=_words(
        r"""\b(?:we|us|our|you|your|he|she|his|her|was|were|had|did|would|might|could|also|
        another|other|too|again|now|today|still|even|just|important|interesting|useful|many|
        significant\w*|controversial|complex|complicated|difficult|famous|recent\w*|applications?|
        factors|aspects?|role|things?|ways?|equations?|problems?|values?|left|right|diagrams?|
        schematic|shows?|showing|micrograph|image\ of|photo\w*|
        several|various|variety|examples?|common|commonly|not|there|similar|same|different)\b"""
    ),
    afterthought=_words(
        r""",?\ (?:as\ (?:shown|seen|illustrated|discussed|described|we)\b|
        and\ (?:is|are)\ (?:given|shown|defined|written|expressed)\b)|
        ,\ (?:and\ (?:it|they|is|are|this|the|its|we)|but|whereas|while|so|because|since|which|
        such\ as|although|or$|that\ is|given\ by|where|like)\b|[;:]\ |:$|—"""
    ),
    clause_break=_words(
        r""";\ (?!and|or)|(?<=\w),\ (?:whereas|while)\ (?!\w+ing)|
        ,\ and\ (?=(?:an?|the)\ [^,]+\ (?:is|are)\ (?:called|defined|known))"""
    ),
    pronoun_subject=re.compile(
        r"(?:It|They)(?= (?:is (?:an?|the|defined|caused|used)|are|states|has|have|occurs?|"
        r"consists?|causes?|contains?|depends?|describes?|produces?)\b)"
    ),
    names_previous=(
        (re.compile(rf"This is {_EN_ADVERB}(?:{_EN_NAMED})"), "The term for that is"),
        (re.compile(rf"(?:This|These)(?=(?: [\w-]+){{1,3}} (?:is|are) (?:{_EN_NAMED}))"), "The"),
    ),
    scales=(
        ("directly proportional to", "inversely proportional to", "independent of"),
        ("is proportional to", "is inversely proportional to", "is independent of"),
        ("is independent of", "is inversely proportional to", "is directly proportional to"),
        ("increases", "decreases", "does not change"),
        ("is increased", "is decreased", "is unchanged"),
        ("raises", "lowers", "does not change"),
        ("reduces", "increases", "does not change"),
        ("perpendicular to", "parallel to", "opposite to"),
        ("greater than", "less than", "equal to"),
        ("larger than", "smaller than", "the same size as"),
        ("higher than", "lower than", "the same as"),
        ("faster than", "slower than", "as fast as"),
        ("longer than", "shorter than", "as long as"),
        ("stronger than", "weaker than", "as strong as"),
        ("is positive", "is negative", "is zero"),
        ("is zero", "is negative", "is positive"),
        ("is greater", "is smaller", "is the same"),
        ("remains constant", "increases", "decreases"),
    ),
    unasserted=_words(
        r"""\b(?:if|when|whenever|as|unless|whether|until|that|which|where|because|since)\b[^,]*$|
        \b(?:an?|the|of|to|by|in|and|or|no|much|far|times|\w+ly|large|small|with|for|causes?)\ $"""
    ),
    finite_verb=_words(r"is|are|has|have|can|may|must|will|do|does|cannot"),
    modals=frozenset({"can", "may", "will", "must", "cannot", "could", "would", "should"}),
    adjective=_words(r".{3,}(?:ic|al|ous|ive|ar|ile|ble|ed|ent|ant|ary|ory|less)$"),
    genus=_words(
        r"""[^.]{0,30}?\b(?:is|are|as|to|be)\ (?:(?:an?|the|any)\ )?
        (?:(?:type|kind|form|group|class)s?\ of\ )?"""
    ),
    synonym=_words(
        r""",?\ \(?(?:or|i\.e\.,?|that\ is,|(?:(?:is|are|which\ is|or)\ )?
        (?:(?:also|sometimes|often|commonly|simply|more|formerly|usually)\ )*
        (?:called|known\ as|referred\ to\ as|termed)|or\ (?:simply|just)|(?:singular|plural)[:,]?)
        \ (?:(?:an?|the)\ )?|\ \(|/"""
    ),
    hypernym=_words(
        r""",?\ \(?(?:(?:is|are)(?:\ [\w-]+){0,4}(?<!\ by)(?<!\ to)(?<!\ in)(?<!\ from)(?<!\ than)|
        such\ as|includ(?:e|es|ing)|like|especially|e\.g\.,|(?:and|or)\ other|
        an?\ (?:type|form|kind)\ of)\ (?:(?:an?|the)\ )?"""
    ),
    sibling=_words(r"(?:,|,?\ and|,\ or|\ versus|\ rather\ than)\ (?:(?:an?|the)\ )?"),
    which_term="Which term means “{}”?",
)

_SV_ADVERB = r"(?:(?:ofta|ibland|vanligen|vanligtvis|då|därför) )?"

_SWEDISH = Grammar(
    articles={"en": "en", "ett": "ett", "den": "den", "det": "det", "de": "de"},
    frames=(
        _frame(rf"(?<!som) (?:kallas|benämns) {_SV_ADVERB}(?:för )?", _CLAUSE_END, 1, 0),
        _frame(r"\. Begreppet för det är ", _CLAUSE_END, 0.8, 0),
        _frame(r"\bkallar (?:man|vi) (?:för )?", _CLAUSE_END, 1, 0),
        _frame(r"^med (?:begreppet )?", r" (?:menas|avses|menar man) ", 1, 0),
        _frame(
            r"^(?:begreppet |ordet |termen )?",
            r" (?:innebär att|betyder|definieras som|kallas (?:den|det|de)) ",
            0.95,
            0.02,
        ),
        _frame(
            _START,
            r" är (?:en|ett|den|det|de|när|läran om) "
            r"(?!(?:viktig|vanlig|stor|bra|mycket|av|del|förutsättning|annan|annat|mest)\w*\b)",
            0.9,
            0.06,
        ),
        _frame(_START, r" (?:är (?:\w+ ){1,2}som|består av|uppstår när|bildas när) ", 0.85, 0.08),
        _frame(
            rf"\bsom {_SV_ADVERB}(?:kallas|benämns) (?:för )?|(?:så kalla(?:d|t|de)|s\.k\.) ",
            _CLAUSE_END,
            0.8,
            0.03,
        ),
    ),
    opener=_words(r"^(?:men|och)\ |(?<=\w)\ (?:alltså|dock|däremot|nämligen|därför)(?=\ (?!att))"),
    dependent=_words(
        r"""\b(?:denna|detta|dessa|här|där[a-zåäö]+|sådana?|sådant|ovan|nedan|följande|föregående|
        figur(?:en)?|tabell(?:en)?|kapitel|kapitlet|avsnitt(?:et)?|bilden|länk(?:en)?|klicka|jag|
        läs\ mer)\b|^(?:det|den|de)\ (?:är|var|har|kan|ska|finns|kallas|\w+[ae]r)\b|
        ^(?:han|hon|hans|hennes|deras|dess|då|där|sedan|dessutom|även|också|andra|annars|se|
        (?:en|ett)\ (?:annan|annat)|båda|samtidigt)\b|^\w+\ (?:det|den|de|han|hon)\ (?:också|även)"""
    ),
    anecdotal=_words(
        r"""\b(?:vi|oss|vår|vårt|våra|du|dig|din|ditt|dina|han|hon|var|hade|blev|skulle|också|
        även|andra|nu|idag|viktig[ta]?|många|flera|olika|exempel|vanlig[ta]?|inte|säger)\b"""
    ),
    afterthought=_words(r",\ (?:och|men|medan|vilket|eftersom|så|till\ exempel)\b|[;:]\ |:$"),
    clause_break=_words(r";\ |,\ medan\ "),
    pronoun_subject=re.compile(r"(?:Den|De)(?= (?:är|består|har|bildas|innehåller)\b)"),
    names_previous=(
        (re.compile(r"(?:Detta|Det|Det här) kallas(?: för)?(?! också| även)"), "Begreppet för det är"),
    ),
    scales=(
        ("ökar", "minskar", "förändras inte"),
        ("större än", "mindre än", "lika med"),
        ("högre än", "lägre än", "samma som"),
        ("direkt proportionell mot", "omvänt proportionell mot", "oberoende av"),
    ),
    unasserted=_words(r"\b(?:om|när|som|att|eftersom)\b[^,]*$|\b(?:och|eller|mycket|gånger)\ $"),
    finite_verb=_words(r"är|har|kan|ska|måste|får|gör|består|ger|\w{2,}(?:ar|er|as)"),
    modals=frozenset(),
    adjective=_words(r".{3,}(?:isk|lig|iv|ell|bar)[ta]?$"),
    genus=_words(r"[^.]{0,20}?\b(?:är|menas|avses|som)\ (?:(?:en|ett|den|det|de)\ )?"),
    synonym=_words(
        r""",?\ \(?(?:eller|dvs\.?|d\.v\.s\.|det\ vill\ säga|(?:som\ )?(?:(?:även|också|ibland)\ )?
        kalla[sdt]e?(?:\ (?:även|också|ibland))?(?:\ för)?)\ (?:(?:en|ett)\ )?|\ \(|/"""
    ),
    hypernym=_words(
        r""",?\ \(?(?:är(?:\ \w+){0,3}|som|såsom|till\ exempel|t\.ex\.|exempelvis|
        (?:och|eller)\ andra)\ """
    ),
    sibling=_words(r"(?:,|,?\ och|\ samt)\ (?:(?:en|ett)\ )?"),
    which_term="Vilket begrepp betyder ”{}”?",
)

_DE_ARTICLES = "der die das den dem des ein eine einen einem einer eines im am zum zur beim vom"
_DE_ADVERB = r"(?:(?:oft|häufig|allgemein|kurz|üblicherweise) )?"

_GERMAN = Grammar(
    articles={article: article for article in _DE_ARTICLES.split()},
    frames=(
        _frame(r"(?<!auch) als ", r" (?:bezeichnet|definiert)(?:[.,;:]| w[ie]rd)", 1, 0),
        _frame(r"\bw(?:ird|erden) .*(?<!auch) ", r" genannt[.,;:]", 1, 0),
        _frame(r"^als ", r" (?:bezeichnet man|wird .* bezeichnet|werden .* bezeichnet)", 1, 0),
        _frame(r"\. Der Begriff dafür ist ", _CLAUSE_END, 0.8, 0),
        _frame(r"^unter (?:dem Begriff )?", r" versteht man ", 1, 0),
        _frame(
            rf"\b(?:nennt man|(?<!das )heißt|heißen|bezeichnet man (?:.* )?(?<!auch )als|"
            rf"spricht man von) {_DE_ADVERB}",
            _CLAUSE_END,
            1,
            0,
        ),
        _frame(
            _START,
            r"(?: eine[sr] \w+)? (?:ist definiert als|bezeichnet|besagt|bedeutet|gibt an,) ",
            0.95,
            0.02,
        ),
        _frame(
            _START,
            r"(?: eine[sr] \w+)? (?:ist|sind) (?:eine?|der|die|das) "
            r"(?!(?:wichtig|sehr|gut|häufig|Beispiel|weiter|ander)\w*\b)",
            0.9,
            0.06,
        ),
        _frame(
            _START,
            r" (?:sind (?:\w+ ){0,2}\w+, (?:die|deren|bei denen)|besteh(?:t|en) aus|"
            r"entsteh(?:t|en),|beschreibt|gibt .* an[,.]) ?",
            0.85,
            0.08,
        ),
        _frame(r"\bso ?genannte[nrsm]? ", _CLAUSE_END, 0.8, 0.05),
    ),
    opener=_words(
        r"""^(?:aber|und|doch)\ |(?<=\w)\ (?:also|jedoch|hingegen|dagegen|somit|folglich|daher|
        deshalb|wiederum)(?=\ )"""
    ),
    dependent=_words(
        r"""\b(?:dies(?:e[mnrs]?)?|hier\w*|dabei|dazu|dort|solche?[mnrs]?|derartige\w*|obige\w*|
        oben|unten|folgende\w*|vorherige\w*|letztere\w*|abbildung|abb|tabelle|kapitel|abschnitt|
        siehe|ich|ebenfalls)\b|^(?:er|sie|es|ihre?|seine?|da[a-zäöü]{3,}|dann|so|auch|außerdem|
        zudem|somit|deshalb|beide\w*|andere\w*|ebenso|entsprechend|umgekehrt|anschließend|
        eine?\ (?:ander|weiter)\w+|das\ (?:ist|heißt|nennt|bedeutet|wird))\b|
        ^(?:\w+\ ){1,2}(?:er|sie|ihn)\b"""
    ),
    anecdotal=_words(
        r"""\b(?:wir|uns|unser\w*|du|war|waren|hatte|wurden?|würde|auch|andere\w*|nun|heute|
        wichtig\w*|viele\w*|verschieden\w*|beispiel\w*|nicht)\b"""
    ),
    afterthought=_words(r",\ (?:und|aber|während|wobei|beispielsweise|also)\b|[;:]\ |:$"),
    clause_break=_words(r";\ "),
    pronoun_subject=re.compile(r"(?:Er|Sie)(?= (?:ist|sind|besteh(?:t|en)|gibt|beschreibt)\b)"),
    names_previous=(
        (re.compile(r"(?:Dies|Das) (?:nennt man|bezeichnet man als)"), "Der Begriff dafür ist"),
        (re.compile(r"Dieser(?= \w+ (?:wird|heißt) )"), "Der"),
        (re.compile(r"Diese(?= \w+ (?:wird|werden|heißt|heißen|nennt man|bezeichnet man) )"), "Die"),
        (re.compile(r"Dieses(?= \w+ (?:wird|heißt|nennt man|bezeichnet man) )"), "Das"),
        (re.compile(r"Diesen(?= \w+ (?:nennt|bezeichnet) man )"), "Den"),
    ),
    scales=(
        ("direkt proportional", "umgekehrt proportional", "quadratisch proportional"),
        ("größer als", "kleiner als", "genauso groß wie"),
        ("höher als", "niedriger als", "genauso hoch wie"),
        ("senkrecht", "parallel", "schräg"),
    ),
    unasserted=_words(r"\b(?:wenn|falls|ob|sobald)\b[^,]*$|^ist\b|\b(?:und|oder|viel|\w*mal)\ $"),
    finite_verb=re.compile(r"ist|sind|hat|haben|kann|können|wird|werden|[a-zäöüß]{3,}t"),
    modals=frozenset(),
    adjective=re.compile(r"[a-zäöü]"),
    genus=_words(r"[^.]{0,20}?\b(?:ist|sind|man)\ (?:(?:eine?n?|der|die|das|den)\ )?"),
    synonym=_words(
        r""",?\ \(?(?:oder(?:\ auch|\ kurz)?|auch(?:\ als)?|bzw\.|beziehungsweise|kurz:?|also)\ |
        \ \(|/"""
    ),
    hypernym=_words(
        r""",?\ \(?(?:(?:ist|sind)(?:\ \w+){0,3}|wie(?:\ beispielsweise|\ etwa)?|z\.\ ?B\.|
        zum\ Beispiel|beispielsweise|(?:und|oder)\ andere)\ """
    ),
    sibling=_words(r"(?:,|\ und|\ sowie)\ (?:(?:der|die|das|eine?)\ )?"),
    which_term="Welcher Begriff bedeutet „{}“?",
)

_GRAMMARS = {"en": _ENGLISH, "sv": _SWEDISH, "de": _GERMAN}


def grammar_of(language: str) -> Grammar:
    """Return a language's patterns, or refuse a language that has none."""
    if language not in _GRAMMARS:
        problem = Message("Questions can be drafted only from English, Swedish and German text.")
        advice = "If the book is in one of those, give --language en, sv or de."
        raise InputError(problem.with_hint(advice))
    return _GRAMMARS[language]
