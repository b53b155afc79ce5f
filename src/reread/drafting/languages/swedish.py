"""How Swedish textbooks define terms and relate them."""

import re

from reread.drafting.grammar import CLAUSE_END, START, Grammar, frame, words

_ADVERB = r"(?:(?:ofta|ibland|vanligen|vanligtvis|då|därför) )?"

SWEDISH = Grammar(
    articles={"en": "en", "ett": "ett", "den": "den", "det": "det", "de": "de"},
    frames=(
        frame(rf"(?<!som) (?:kallas|benämns) {_ADVERB}(?:för )?", CLAUSE_END, 1, 0),
        frame(r"\. Begreppet för det är ", CLAUSE_END, 0.8, 0),
        frame(r"\bkallar (?:man|vi) (?:för )?", CLAUSE_END, 1, 0),
        frame(r"^med (?:begreppet )?", r" (?:menas|avses|menar man) ", 1, 0),
        frame(
            r"^(?:begreppet |ordet |termen )?",
            r" (?:innebär att|betyder|definieras som|kallas (?:den|det|de)) ",
            0.95,
            0.02,
        ),
        frame(
            START,
            r" är (?:en|ett|den|det|de|när|läran om) "
            r"(?!(?:viktig|vanlig|stor|bra|mycket|av|del|förutsättning|annan|annat|mest)\w*\b)",
            0.9,
            0.06,
        ),
        frame(
            START,
            r" (?:är (?!viktig|vanlig)(?:\w+ ){1,2}som|består av|uppstår när|bildas när) ",
            0.85,
            0.08,
        ),
        frame(
            rf"\bsom {_ADVERB}(?:kallas|benämns) (?:för )?|(?:så kalla(?:d|t|de)|s\.k\.) ",
            CLAUSE_END,
            0.8,
            0.03,
        ),
    ),
    opener=words(r"^(?:men|och)\ |(?<=\w)\ (?:alltså|dock|däremot|nämligen|därför)(?=\ (?!att))"),
    dependent=words(
        r"""\b(?:denna|detta|dessa|här|där[a-zåäö]+|sådana?|sådant|ovan|nedan|följande|föregående|
        figur(?:en)?|tabell(?:en)?|kapitel|kapitlet|avsnitt(?:et)?|bilden|länk(?:en)?|klicka|jag|
        läs\ mer)\b|^(?:det|den|de)\ (?:är|var|har|kan|ska|finns|kallas|\w+[ae]r)\b|
        ^(?:han|hon|hans|hennes|deras|dess|då|där|sedan|dessutom|även|också|andra|annars|se|
        (?:en|ett)\ (?:annan|annat)|båda|samtidigt)\b|
        ^\w+\ (?:det|den|de|han|hon)\ (?:också|även)"""
    ),
    anecdotal=words(
        r"""\b(?:vi|oss|vår|vårt|våra|du|dig|din|ditt|dina|han|hon|var|hade|blev|skulle|också|
        även|andra|nu|idag|viktig[ta]?|många|flera|olika|exempel|vanlig[ta]?|inte|säger)\b"""
    ),
    remark=words(r"\b(?:också|även|viktig[ta]?|vanlig[ta]?|\d+-årig)\b"),
    restrictive=words(r"\b(?:som|där|för|med|av|när)\b"),
    inexact=words(r"\ består\ av"),
    afterthought=words(r",\ (?:och|men|medan|vilket|eftersom|så|till\ exempel)\b|[;:]\ |:$"),
    clause_break=words(r";\ |,\ medan\ "),
    pronoun_subject=re.compile(r"(?:Den|De)(?= (?:är|består|har|bildas|innehåller)\b)"),
    names_previous=(
        (
            re.compile(r"(?:Detta|Det|Det här) kallas(?: för)?(?! också| även)"),
            "Begreppet för det är",
        ),
    ),
    scales=(
        ("ökar", "minskar", "förändras inte"),
        ("större än", "mindre än", "lika med"),
        ("högre än", "lägre än", "samma som"),
        ("direkt proportionell mot", "omvänt proportionell mot", "oberoende av"),
    ),
    unasserted=words(r"\b(?:om|när|som|att|eftersom)\b[^,]*$|\b(?:och|eller|mycket|gånger)\ $"),
    finite_verb=words(r"är|har|kan|ska|måste|får|gör|består|ger|\w{2,}(?:ar|er|as)"),
    modals=frozenset({"att", "kan", "ska", "måste", "bör"}),
    verb_endings=("r",),
    bare_after=frozenset({"av", "i", "med", "till", "för", "om", "som", "kallas", "”", '"'}),
    has_free_order=True,
    adjective=words(r".{3,}(?:isk|lig|iv|ell|bar)[ta]?$"),
    genus=words(r"[^.]{0,20}?\b(?:är|menas|avses|som)\ (?:(?:en|ett|den|det|de)\ )?"),
    synonym=words(
        r""",?\ \(?(?:eller|dvs\.?|d\.v\.s\.|det\ vill\ säga|(?:som\ )?(?:(?:även|också|ibland)\ )?
        kalla[sdt]e?(?:\ (?:även|också|ibland))?(?:\ för)?)\ (?:(?:en|ett)\ )?|\ \(|/"""
    ),
    other_name=words(r"\b(?:även|också|ibland)\b"),
    hypernym=words(
        r""",?\ \(?(?:är(?:\ \w+){0,3}|som|såsom|till\ exempel|t\.ex\.|exempelvis|
        (?:och|eller)\ andra)\ """
    ),
    sibling=words(r"(?:,|,?\ och|\ samt)\ (?:(?:en|ett)\ )?"),
    which_term="Vilket begrepp betyder ”{}”?",
)
