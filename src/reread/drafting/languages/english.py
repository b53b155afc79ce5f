"""How English textbooks define terms and relate them."""

import re

from reread.drafting.grammar import CLAUSE_END, Grammar, Saying, frame, words

_START = (
    r"^(?:(?:in|for|within|according to) [\w’' -]{3,40}, )?"
    r"(?:the (?:term|word) |(?:an?|the) \w+[’']s )?"
)
_ADVERB = r"(?:(?:\w+ly|often|sometimes|then) )?"
_OWNER = r"(?: (?:of|in|for|between) (?:an?|any|two) [\w-]+(?: [\w-]+)?)?"
_NAMED = r"called|termed|known as|referred to as"
_REMARK = (
    r"(?!(?:most|more|very|same|only|best|first|last|next|good|great|important|common|key|major|"
    r"main|useful|big|serious|significant|example|result|reason|subject|topic|focus|bit|little|"
    r"(?:\w+ ){0,2}(?:example|important|problem|part|issue|concern|topic|subject|controversial)|"
    r"component|simple and|not only|(?:\w+ )?solution\.|"
    r"critical|central|crucial|essential|familiar|perfect|case|second|third|(?:[\w-]+ ){0,2}[\w-]+"
    r"(?:\.|, (?:as|and|but|so|since|independent)| and (?:has|is|can|so)| having| because))\b)"
)

ENGLISH = Grammar(
    articles={"a": "a", "an": "a", "the": "the"},
    frames=(
        frame(r"\. The term for that is ", CLAUSE_END, Saying.NAMES_IN_PASSING),
        frame(
            rf"(?<!what )(?<!which )\b(?:is|are) {_ADVERB}(?:{_NAMED}|defined as) ",
            rf"{CLAUSE_END}| because| and (?:is|are|has|have|can|it) ",
            Saying.NAMES,
        ),
        frame(
            _START,
            rf"{_OWNER},? (?:(?:is|are|can be) {_ADVERB}defined (?:as|to be)|refers? to|"
            r"states?(?: that|:)|is as follows:|means|equals the|is the (?:name|term)) ",
            Saying.DEFINES,
        ),
        frame(_START, rf"{_OWNER} (?:is|are) (?:an?|the|any) {_REMARK}", Saying.EQUATES),
        frame(
            _START,
            rf" {_ADVERB}(?:(?:occurs?|happens?|results?|exists?) (?:when|if)|describes?|"
            r"consists? of|involves|is when|"
            r"(?:is one|are those) (?:(?:in|for) which|that|who|whose|where|with)|"
            r"(?:holds|asserts|posits|argues|suggests|proposes|says) that) ",
            Saying.DESCRIBES,
        ),
        frame(
            _START,
            rf" are {_REMARK}(?!examples)"
            r"(?:[\w-]+,? ){0,3}(?:\w+s|people|\w+ia) "
            r"(?:that|which|who|whose|in which|with|of|for|in|used) ",
            Saying.DESCRIBES,
        ),
        frame(
            rf"(?<!also )(?<! so )(?<!best )(?<!well )(?<!what is )(?<!what are )"
            rf"\b(?:{_NAMED}|(?:we|they|\w+ists) (?:call|term)|given the name) ",
            rf"{CLAUSE_END}|\)| (?:that|which|is|are|can|use|have|has)\b",
            Saying.NAMES_IN_PASSING,
        ),
        frame(
            r"\bunit (?:of|for) [\w ]+ is |\b(?:is|are) said to be (?:in )?",
            CLAUSE_END,
            Saying.NAMES_IN_PASSING,
        ),
        frame(r"^The [\w’' -]{25,} (?:is|are) ", r"\.$", Saying.CHARACTERISES),
        frame(
            _START,
            r" is (?!so |\w+er |not )(?:[\w-]+ ){1,3}"
            r"(?<!\w\wed )(?<!clear )(?<!so )(?:that|in which) ",
            Saying.CHARACTERISES,
        ),
        frame(r"^", r": (?!\S{1,3} is )", Saying.CHARACTERISES),
        frame(r"^(?:According to|In|Under) ", r", (?!however)", Saying.CHARACTERISES),
        frame(
            _START,
            rf" (?:is|are) {_ADVERB}(?:caused by|characterized by|composed of|used to|defined to|"
            r"(?:produced|formed|created|emitted) (?:by|when)) ",
            Saying.CHARACTERISES,
        ),
        frame(r"^(?:we|[\w ]+ists) define ", r" (?:as|to be) ", Saying.DEFINES),
    ),
    opener=words(
        r"""^(?:(?:however|thus|therefore|hence|so|also|finally|similarly|likewise|furthermore|
        moreover|additionally|conversely|consequently|indeed|instead|first|second|third|next|
        lastly|(?:not\ |more\ |most\ )?\w{4,}(?<!ical)ly|nevertheless|meanwhile|still|again|
        then|now|in\ (?:addition|contrast|fact|general|other\ words|short|summary|particular|
        turn)|by\ (?:contrast|definition)|on\ the\ other\ hand|as\ a\ result|that\ is|
        of\ course|for\ (?:example|instance)|simply\ put|as\ (?:we|you)\ [\w\ ]{3,25}),\ |
        (?:but|and|yet|thus|hence|(?:note|recall|remember|notice)\ that)\ )|,\ (?:however|
        on\ the\ other\ hand|in\ contrast|by\ contrast|then|therefore|in\ turn|for\ example|
        for\ instance),(?=\ )|(?<=\ is)\ (?:thus|therefore)(?=\ )"""
    ),
    dependent_start=words(
        r"""(?:(?:[^,]{0,45},\ )?(?:it|its|they|their|he|she|his|her|that|both|each\ of)|
        (?:\S+\ ){0,7}(?:this|these)|(?:\w+\ ){0,3}(?:it|they|them|he|she|his|her|their|its)|
        another|others?|one\ such|some\ of|(?:an?|the)\ (?:other|second|third|fourth|last|final|
        next|same|result|remainder|rest|opposite|reverse|answer|reason|term\ (?:is|\w+s)|
        resulting|two|three|four|first\ (?:is|type|step))|see|note|notice|remember|suppose|say|
        bear|keep|imagine|find|calculate|use|explain|describe|compare|name|identify|watch|learn|
        take|try|look|think|view|visit|explore|discuss|draw|which|what|where|or|so|then|now|
        there|today|once|as\ with|in\ symbols|the\ \w+\ (?:is|are)\ (?:\w+\ )?(?:called|known|
        termed|referred)|\w+\ other|an?\ (?:alternative|additional|related|similar))\b"""
    ),
    plural_pronoun=re.compile(r" (?:they|them|these)\b"),
    dependent=re.compile(
        r"""[ (](?:(?:here|we\ (?:will|shall|also\ saw|saw)|former|latter|aforementioned|
        previous|preceding|(?:the|in|see|this)\ (?:figure|table|section|link)|(?:figure|fig|
        table|section)\.?\ \d+|chapters?|appendix|video|website|click|simulation|credit|shown|
        illustrated|consider|pictured|discussed|mentioned|noted|listed\ in|presented\ in|
        described\ (?:in|above|below)|earlier|already|recall|note\ that|as\ follows(?!:\ \w)|
        as\ expected|\d+-\w+-old|respectively|let|my|the\ (?:following|above|author|text|
        diagram|graph|photo|image\ shows)|such(?!\ as|\ that|\ a\ way)|as\ well(?!\ as)|do(?:es|
        ing)?\ so|(?:either|each|that|both)\ cases?|from\ there|(?:is|are)\ another|
        the\ (?:reverse|opposite|same)\ (?:process|effect|way)|all\ (?:two|three|four|five)|
        (?:in|of|from|to)\ (?:is|are|was|has|shows|for|in|to|with)|(?:by|is|be|as)\ where|
        by\ (?:with|for)|in\ equation\ form|that\ \w+\ \w(?=\.))\b|(?:above|below|later)[,.)]|
        (?:as|by|be):\ \S{1,3}\ is\ |this\ (?:case|way|example)|(?:in|see|by|as|of|from|and|to|
        is|are|the)\ ?[,.;)](?:\ |$)|(?:where|through|includes?|including|the\ (?:formula|
        equation|expression))\.$)""",
        re.VERBOSE,
    ),
    word_classes={
        "personal": "we us our you your i",
        "third person": "he she his her him",
        "pointing": "this these those",
        "counting": "two three four five six",
        "pronoun": "it its they their them itself",
        "past": "was were had did been became began led found",
        "hedging": "would might could may perhaps probably likely seem seems sometimes",
        "usual": "often usually typically generally commonly most",
        "additive": (
            "also another too again even just still other others similar similarly "
            "additional further either"
        ),
        "dated": "now today currently recent recently year years century percent",
        "praising": (
            "important interesting useful significant controversial complex complicated "
            "difficult famous major popular common crucial critical essential good best "
            "great easy easily simple very quite serious key fundamental"
        ),
        "vague": (
            "many several various variety some number numerous different certain things ways "
            "factors aspects role applications range"
        ),
        "exemplifying": "example examples such like including include includes instance",
        "pictorial": (
            "left right top bottom red blue green shows show showing micrograph image "
            "photo diagram schematic graph arrow arrows drawing view seen"
        ),
        "calculating": (
            "equation equations expression formula problem problems given solve "
            "solving find calculate calculated value values obtain substituting "
            "unknown known step"
        ),
        "negating": "not no never cannot neither nor without",
        "conditional": "when if whenever",
        "restricting": "that which who whose where",
        "causal": "because since due causes cause caused so",
        "conceding": "but although though however while whereas despite unlike",
        "universal": "all any always every only must each",
        "definite": "the",
        "indefinite": "a an",
        "joining": "and or",
        "able": "can",
    },
    afterthought=words(
        r""",?\ (?:as\ (?:shown|seen|illustrated|discussed|described|we)\b|because\b|
        in\ honor\ of|and,\ |and\ (?:is|are|has|have|can|may|thus)\b)|,\ (?:and\ (?:it|they|is|
        are|this|the|its|we|he|she)|but|whereas|while|so|because|since|which|such\ as|although|
        or$|or\ in|that\ is|given\ (?:by|as)|where|like|with)\b|[;:]\ |[:,]$|—|
        (?<=[a-z]{4})(?<!equals)(?<!with)(?<!that)(?<!from)(?<!when),?\ [^\s=]{1,6}\ ?=[^,]*$|
        \.?\ (?:or|and)$|,?\ (?:or|that\ is,?|as\ in|i\.e\.,)\ \S{1,12}\ ?="""
    ),
    clause_break=words(
        r""";\ (?!and|or)|\ ?—\ ?(?=this\ is\ (?:called|known))|
        (?<=\w),\ (?:whereas|while)\ (?!\w+ing)|
        ,\ and\ (?=(?:an?|the)\ [^,]+\ (?:is|are)\ (?:called|defined|known))"""
    ),
    pronoun_subject=re.compile(
        r"(?:It|They)(?= (?:is (?:an?|the|defined|caused|used)|are|states|has|have|occurs?|"
        r"consists?|causes?|contains?|depends?|describes?|produces?)\b)"
    ),
    names_previous=(
        (re.compile(rf"This is {_ADVERB}(?:{_NAMED})"), "The term for that is"),
        (re.compile(rf"(?:This|These)(?=(?: [\w-]+){{1,3}} (?:is|are) (?:{_NAMED}))"), r"\g<0>"),
    ),
    scales=(
        "directly proportional to | inversely proportional to | independent of",
        "is proportional to | is inversely proportional to | is independent of",
        "is independent of | is inversely proportional to | is directly proportional to",
        "does not depend on | increases with | decreases with",
        "increases | decreases | does not change",
        "will increase | will decrease | will not change",
        "is increased | is decreased | is unchanged",
        "is reduced | is increased | is unchanged",
        "reduces | increases | does not change",
        "expands | contracts | keeps its size",
        "attract | repel | do not affect",
        "attracts | repels | does not affect",
        "is attractive | is repulsive | is zero",
        "perpendicular to | parallel to | at 45° to",
        "tangent to | perpendicular to | at 45° to",
        "in the same direction as | in the opposite direction to | at right angles to",
        "in opposite directions | in the same direction | in perpendicular directions",
        "opposite to | perpendicular to | the same as",
        "opposite in direction | the same in direction | perpendicular",
        "toward the center | away from the center | around the center",
        "is greater than | is less than | is equal to",
        "greater than | less than | equal to",
        "is equal to | is greater than | is less than",
        "equals | is greater than | is less than",
        "larger than | smaller than | the same size as",
        "higher than | lower than | the same as",
        "faster than | slower than | as fast as",
        "longer than | shorter than | as long as",
        "stronger than | weaker than | as strong as",
        "more likely | less likely | equally likely",
        "is positive | is negative | is zero",
        "are positive | are negative | are zero",
        "is zero | is negative | is positive",
        "be zero | be negative | be positive",
        "positively charged | negatively charged | uncharged",
        "is greater | is smaller | is the same",
        "is larger | is smaller | is the same",
        "is higher | is lower | is the same",
        "is greatest | is smallest | is average",
        "a higher | a lower | the same",
        "a longer | a shorter | the same",
        "have higher | have lower | have the same",
        "remains constant | increases | decreases",
        "is constant | increases | decreases",
        "is conserved | always increases | always decreases",
        "the sum of | the product of | the average of",
        "the product of | the sum of | the ratio of",
        "divided by | multiplied by | added to",
        "at high | at low | at intermediate",
        "at higher | at lower | at intermediate",
        "is maximum | is minimum | is average",
        "in series | in parallel | either in series or in parallel",
        "the square of | the square root of | the cube of",
    ),
    unasserted=words(
        r"""\b(?:if|when|whenever|unless|whether|until|where|because|since)\b[^,]*$|
        \b(?:an?|the|of|to|and|or|no|not|much|far|times|even|large|small|can|may|will|must)\ $"""
    ),
    finite_verb=words(r"""is|are|has|have|can|may|must|will|do|does|cannot|consists?|refers?|describes|occurs?|
        involves|exists?|equals|happens|requires|becomes|contains|depends"""),
    modals=frozenset({"can", "may", "will", "must", "cannot", "could", "would", "should"}),
    verb_endings=("s", "es"),
    bare_after=frozenset({"of", "in", "by", "to", "as", "for", "with", "from", "called", "“"}),
    has_free_order=False,
    adjective=words(r".{3,}(?:ic|al|ous|ive|ar|ile|ble|ed|ent|ant|ary|ory|less)$"),
    genus=words(
        r"""[^.]{0,30}?\b(?:is|are|as|to|be)\ (?:(?:an?|the|any)\ )?
        (?:(?:type|kind|form|group|class)s?\ of\ )?"""
    ),
    synonym=words(
        r""",?\ \(?(?:or|i\.e\.,?|that\ is,|(?:(?:is|are|which\ is|or)\ )?
        (?:(?:also|sometimes|often|commonly|simply|more|formerly|usually)\ )*
        (?:called|known\ as|referred\ to\ as|termed)|or\ (?:simply|just)|(?:singular|plural)[:,]?)
        \ (?:(?:an?|the)\ )?|\ \(|/"""
    ),
    other_name=words(r"\b(?:also|sometimes|or\ simply|formerly)\b"),
    hypernym=words(
        r""",?\ \(?(?:(?:is|are)(?:\ [\w-]+){0,4}(?<!\ by)(?<!\ to)(?<!\ in)(?<!\ from)(?<!\ than)|
        such\ as|includ(?:e|es|ing)|like|especially|e\.g\.,|(?:and|or)\ other|
        an?\ (?:type|form|kind)\ of)\ (?:(?:an?|the)\ )?"""
    ),
    sibling=words(r"(?:,|,?\ and|,\ or|\ versus|\ rather\ than)\ (?:(?:an?|the)\ )?"),
    meanings=(
        words(
            r"""(?:the\ term\ |an?\(n\)\ |the\ )?____(?:\ of\ an?\ \w+)?
            \ (?:(?:is|are)\ (?:\w+ly\ )?defined\ (?:as|to\ be)(?!\ \w+ly|\ at|\ one\b)|
            refers?\ to|describes(?=\ (?:an?|the)\ )|is(?=\ (?:an?|the|any)\ (?!same))|
            are(?=\ (?!one|those|the\ same|\w+ly\ |\w+ed\ (?:of|to|by|in)|often)
            (?:[\w-]+,?\ ){0,3}\w+s\ (?:that|which|who|with|of|in|for)\ ))\ (?P<meaning>.+)"""
        ),
        words(
            r"""(?P<meaning>(?!(?:if|when|in|for|since|because|we|it|one|some|all|most|each)\ )
            [^.,;:]+?)(?<!\ and)(?<!\ which)\ (?:is|are)
            \ (?:called|known\ as|termed|referred\ to\ as|defined\ as)\ (?:the\ |a\(n\)\ )?____
            (?:[.,]|\ because|\ and).*"""
        ),
        words(r"we\ define\ (?:the\ |a\(n\)\ )?____\ (?:as|to\ be)\ (?P<meaning>.+)"),
        words(r"which\ term\ means\ “(?P<meaning>.+)”\?"),
    ),
    which_meaning="What is meant by “{}”?",
    which_term="Which term means “{}”?",
)
