"""How English textbooks define terms and relate them."""

import re

from reread.drafting.grammar import CLAUSE_END, Grammar, frame, words

_START = r"^(?:(?:in|for|within|according to) [\w’' -]{3,40}, )?(?:the (?:term|word) )?"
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
        frame(r"\. The term for that is ", CLAUSE_END, 0.8, 0.1),
        frame(
            rf"(?<!what )(?<!which )\b(?:is|are) {_ADVERB}(?:{_NAMED}|defined as) ",
            rf"{CLAUSE_END}| because| and (?:is|are|has|have|can|it) ",
            1,
            0.01,
        ),
        frame(
            _START,
            rf"{_OWNER},? (?:(?:is|are|can be) {_ADVERB}defined (?:as|to be)|refers? to|"
            r"states?(?: that|:)|means|equals the|is the (?:name|term)) ",
            1,
            0.02,
        ),
        frame(_START, rf"{_OWNER} (?:is|are) (?:an?|the|any) {_REMARK}", 0.9, 0.06),
        frame(
            _START,
            rf" {_ADVERB}(?:(?:occurs?|happens?|results?|exists?) (?:when|if)|describes?|"
            r"consists? of|is when|(?:is one|are those) (?:in which|that|who|where|with)|"
            r"(?:holds|asserts|posits|argues|suggests|proposes|says) that) ",
            0.85,
            0.08,
        ),
        frame(
            _START,
            rf" are {_REMARK}(?!examples)"
            r"(?:[\w-]+,? ){0,3}(?:\w+s|people|\w+ia) "
            r"(?:that|which|who|whose|in which|with|of|used) ",
            0.85,
            0.06,
        ),
        frame(
            rf"(?<!also )(?<! so )(?<!best )(?<!well )(?<!what is )(?<!what are )"
            rf"\b(?:{_NAMED}|(?:we|\w+ists) (?:call|term)|given the name) ",
            rf"{CLAUSE_END}|\)| (?:that|which|is|are|can|use|have|has)\b",
            0.8,
            0.03,
        ),
        frame(
            r"\bunit (?:of|for) [\w ]+ is |\b(?:is|are) said to be (?:in )?", CLAUSE_END, 0.8, 0.01
        ),
        frame(r"^The [\w’' -]{25,} (?:is|are) ", r"\.$", 0.7, 0.15),
        frame(
            _START,
            r" is (?!so |\w+er |not )(?:[\w-]+ ){1,3}"
            r"(?<!\w\wed )(?<!clear )(?<!so )(?:that|in which) ",
            0.7,
            0.25,
        ),
        frame(r"^According to ", r", (?!however)", 0.7, 0.15),
        frame(
            _START,
            rf" (?:is|are) {_ADVERB}(?:caused by|characterized by|composed of|used to|defined to|"
            r"(?:produced|formed|created|emitted) (?:by|when)) ",
            0.7,
            0.15,
        ),
        frame(r"^(?:we|[\w ]+ists) define ", r" (?:as|to be) ", 1, 0.02),
    ),
    opener=words(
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
    dependent=words(
        r"""\b(?:this|these|here|former|latter|aforementioned|previous(?:ly)?|preceding|
        figures?|fig|tables?|chapters?|section|appendix|video|website|link|click|simulation|credit|
        shown|illustrated|consider|take\ note|:\ where|
        pictured|discussed|mentioned|described\ (?:in|above|below)|earlier|
        the\ following|as\ follows|respectively|let|my|the\ (?:author|text|diagram|graph|photo))\b|
        (?-i:\bI\b(?<![a-z]\ I)\ )|\b(?:above|below|later)[,.)]|\bsuch\b(?!\ as|\ that|\ a\ way)|
        \b(?:of|in|at|for|to|by|from)\ that\ (?!of|which)\w+[.,]|\bthose\ (?!who|that|with|in|of)|
        ^(?:[^,]{0,45},\ )?(?:it|its|they|their|he|she|his|her|that|both|each\ of)\b|
        ^(?:\w+\ ){0,3}(?:it|they|them|he|she|his|her|their|its)\b|
        ^(?:another|other|others|one\ such|some\ of|(?:an?|the)\ (?:other|second|third|fourth|last|
        final|next|same|result|remainder|rest|opposite|reverse|answer|reason|term\ (?:is|\w+s)|
        resulting|two|three|four|first\ (?:is|type|step))|see|consider|
        suppose|say|bear|keep|imagine|find|calculate|use|explain|describe|compare|name|identify|watch|learn|
        take|try|look|think|view|visit|explore|discuss|which|what|where|or|so|then|now)\b|
        ^the\ \w+\ (?:is|are)\ (?:\w+\ )?(?:called|known|termed|referred)|
        \b(?:in|see|by|as|of|from|and|to|is|are|the)\ ?[,.;)](?:\ |$)|
        \b(?:in|of|from|to)\ (?:is|are|was|has|shows|for|in|to|with)\b|\balready\b|
        \b(?:through|includes?|including|are|is)\.$|
        \b(?:by|is|be|as)\ where\b|^in\ symbols|^draw\b|interesting|\bnote\ that|
        presented\ in|\bthe\ (?:formula|equation|expression)\.|^as\ with|
        \b(?:do(?:es|ing)?\ so|(?:either|each|that|both)\ cases?|from\ there|as\ well(?!\ as)|
        (?:is|are)\ another|the\ (?:reverse|opposite|same)\ (?:process|effect|way)|
        the\ same\ as\ that|recall|all\ (?:two|three|four|five))\b|^\w+\ other\b|
        ^an?\ (?:alternative|additional|related|similar)\b|\ban\ unusual\b|
        ^there\b|^some\b|\bare\ (?:two|three)\ forms|\bone\ example|\bis\ the\ \w+er\ the\b|
        ^the\ (?:new|smaller|larger|many|\w{4,}ed)\ \w+s\b|^the\ (?!x\ )\w+\ (?:is|are)\ \w+ed\ by|
        ^(?:one|each)\ (?:type|\w+s)\b|^today|\bany\ other\b|\bliterally\b|\bthen\b(?<!,\ then)|
        ^once\b"""
    ),
    anecdotal=words(
        r"""\b(?:we|us|our|you|your|he|she|his|her|was|were|had|did|would|might|could|also|
        another|too|cannot|again|now|today|still|even|just|important|interesting|useful|many|
        significant\w*|controversial|complex|complicated|difficult|famous|recent\w*|applications?|
        factors|aspects?|role|things?|ways?|equations?|problems?|left|right|diagrams?|
        schematic|shows?|showing|micrograph|image\ of|photo\w*|
        several|various|variety|examples?|common|there|similar|concepts?|importance)\b"""
    ),
    remark=words(
        r"""^(?:\W*\w+){0,5}?\W*\b(?:also|important|common|prevalent|serious|significant|popular|
        famous|major|leading|useful|distinct|much|difficult|pervasive|ideal|many|several|variety|
        year-old|month-old|remains|because)\b|\b(?:recently|today|wide\ range)\b"""
    ),
    restrictive=words(
        r"\b(?:that|which|who|whose|where|when|used|based|between|by|with|\w+ing\ \w+)\b"
    ),
    inexact=words(
        r"""\ (?:\w+ly\ )?(?:describes?\ (?!the\ \w+\ (?:by|of|in)|what)|consists?|
        are\ \w+ed\ (?:in|on|to|from|by|with)\b)"""
    ),
    afterthought=words(
        r""",?\ (?:as\ (?:shown|seen|illustrated|discussed|described|we)\b|
        because\b|and\ (?:is|are)\ (?:given|shown|defined|written|expressed)\b)|
        ,\ (?:and\ (?:it|they|is|are|this|the|its|we)|but|whereas|while|so|because|since|which|
        such\ as|although|or$|that\ is|given\ by|where|like)\b|[;:]\ |[:,]$|—|
        ,?\ (?:or|that\ is,?|as\ in|i\.e\.,)\ \S{1,12}\ ?="""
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
        (re.compile(rf"(?:This|These)(?=(?: [\w-]+){{1,3}} (?:is|are) (?:{_NAMED}))"), "The"),
    ),
    scales=(
        ("directly proportional to", "inversely proportional to", "independent of"),
        ("is proportional to", "is inversely proportional to", "is independent of"),
        ("is independent of", "is inversely proportional to", "is directly proportional to"),
        ("increases", "decreases", "does not change"),
        ("is increased", "is decreased", "is unchanged"),
        ("raises", "lowers", "does not change"),
        ("reduces the", "increases the", "does not change the"),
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
    unasserted=words(
        r"""\b(?:if|when|whenever|as|unless|whether|until|that|which|where|because|since)\b[^,]*$|
        \b(?:an?|the|of|to|by|in|and|or|no|much|far|times|\w+ly|large|small|with|for|causes?)\ $"""
    ),
    finite_verb=words(r"is|are|has|have|can|may|must|will|do|does|cannot"),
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
    which_term="Which term means “{}”?",
)
