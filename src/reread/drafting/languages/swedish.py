"""How Swedish textbooks define terms and relate them."""

import re

from reread.drafting.grammar import CLAUSE_END, START, Grammar, Saying, frame, words

_ADVERB = r"(?:(?:ofta|ibland|vanligen|vanligtvis|då|därför) )?"

SWEDISH = Grammar(
    articles={"en": "en", "ett": "ett", "den": "den", "det": "det", "de": "de"},
    frames=(
        frame(
            rf"(?<!som) (?:kallas|benämns) {_ADVERB}(?:för )?",
            rf"{CLAUSE_END}| och (?:är|har|kan) | eftersom ",
            Saying.NAMES,
        ),
        frame(START, r": ", Saying.EQUATES),
        frame(r"\. Begreppet för det är ", CLAUSE_END, Saying.NAMES_IN_PASSING),
        frame(r"\bkallar (?:man|vi) (?:för )?", CLAUSE_END, Saying.NAMES),
        frame(r"^med (?:begreppet )?", r" (?:menas|avses|menar man) ", Saying.DEFINES),
        frame(
            r"^(?:begreppet |ordet |termen )?",
            r" (?:innebär att|betyder|definieras som|kallas (?:den|det|de)) ",
            Saying.DEFINES,
        ),
        frame(
            START,
            r" är (?:en|ett|(?:den|det|de)(?= (?:\w+ ){0,2}(?:som|där) )|när|läran om) "
            r"(?!(?:viktig|vanlig|stor|bra|mycket|av|del|förutsättning|annan|annat|mest)\w*\b)",
            Saying.EQUATES,
        ),
        frame(
            START,
            r" (?:är (?!viktig|vanlig)(?:\w+ ){1,2}som|består av|"
            r"(?:uppstår|bildas|sker) (?:när|då)|anger hur) ",
            Saying.DESCRIBES,
        ),
        frame(
            rf"\bsom {_ADVERB}(?:kallas|benämns) (?:för )?|(?:så kalla(?:d|t|de)|s\.k\.) ",
            CLAUSE_END,
            Saying.NAMES_IN_PASSING,
        ),
    ),
    opener=words(r"^(?:men|och)\ |(?<=\w)\ (?:alltså|dock|däremot|nämligen|därför)(?=\ (?!att))"),
    dependent_start=words(
        r"""(?:(?:det|den|de)\ (?:är|var|har|kan|ska|finns|kallas|\w+[ae]r|\w+as)|idag|årets|
        han|hon|hans|hennes|deras|dess|då|där|sedan|dessutom|även|också|andra|annars|se|(?:en|
        ett)\ (?:annan|annat)|båda|samtidigt|\w+\ (?:det|den|de|han|hon)\ (?:också|även))\b"""
    ),
    plural_pronoun=re.compile(r" deras\b"),
    dependent=words(
        r"""(?<!\.)[ (](?:denna|detta|dessa|här|där[a-zåäö]+|sådana?|sådant|ovan|nedan|följande|
        föregående|figur(?:en)?|tabell(?:en)?|kapitel|kapitlet|avsnitt(?:et)?|bilden|
        länk(?:en)?|klicka|jag|läs\ mer)\b"""
    ),
    word_classes={
        "personal": "vi oss vår vårt våra du dig din ditt dina jag ni er",
        "third person": "han hon hans hennes honom henne",
        "pointing": "denna detta dessa",
        "counting": "två tre fyra fem sex",
        "pronoun": "dess deras dem",
        "past": "var hade blev varit fick kom började",
        "hedging": "skulle kunde kanske troligen verkar ibland",
        "usual": "ofta oftast vanligen vanligtvis flesta",
        "additive": "också även annan annat andra igen fortfarande liknande ytterligare",
        "dated": "nu idag numera nyligen år talet procent",
        "praising": (
            "viktig viktigt viktiga viktigaste intressant svår svårt känd stor stort "
            "vanlig vanligt vanliga bra bäst bästa lätt enkelt mycket ganska"
        ),
        "vague": "många flera olika vissa några antal saker faktorer roll",
        "exemplifying": "exempel exempelvis såsom bland",
        "pictorial": "vänster höger röd blå grön visar bild foto diagram graf pil",
        "calculating": (
            "ekvation ekvationen uttrycket formel formeln uppgift lösa beräkna värdet steg"
        ),
        "negating": "inte ingen inget inga aldrig utan",
        "conditional": "när",
        "restricting": "som vars där",
        "causal": "eftersom beror orsakar orsakas så",
        "conceding": "men fast trots medan",
        "universal": "alla alltid varje bara endast måste",
        "definite": "den det de",
        "indefinite": "en ett",
        "joining": "och eller",
        "able": "kan",
    },
    afterthought=words(r",\ (?:och|men|medan|vilket|eftersom|så|till\ exempel)\b|[;:]\ |:$"),
    clause_break=words(r";\ |,\ medan\ "),
    pronoun_subject=re.compile(r"(?:Den|De)(?= (?:är|består|har|bildas|innehåller)\b)"),
    names_previous=(
        (
            re.compile(r"(?:Detta|Det|Det här) kallas(?: för)?(?! också| även)"),
            "Begreppet för det är",
        ),
        (re.compile(r"(?:Denna|Detta|Dessa)(?= (?:\w+ ){1,2}kallas )"), r"\g<0>"),
    ),
    scales=(
        "ökar | minskar | förändras inte",
        "större än | mindre än | lika med",
        "högre än | lägre än | samma som",
        "direkt proportionell mot | omvänt proportionell mot | oberoende av",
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
    meanings=(
        words(
            r"""(?:en\ |ett\ |med\ |begreppet\ )?____\ (?:är(?=\ (?:en|ett|den|det|de|när|
            \w+\ som)\ )|menas|avses|betyder|innebär|definieras\ som)\ (?P<meaning>.+)"""
        ),
        words(
            r"""(?P<meaning>[^.,;:]+?)(?<!som)(?<!och)\ (?:kallas|benämns)\ (?:det\ )?(?:för\ )?
            (?:en\ |ett\ )?____\."""
        ),
        words(r"____:\ (?P<meaning>.+)"),
        words(r"vilket\ begrepp\ betyder\ ”(?P<meaning>.+)”\?"),
    ),
    which_meaning="Vad menas med ”{}”?",
    which_term="Vilket begrepp betyder ”{}”?",
)
