"""How German textbooks define terms and relate them."""

import re

from reread.drafting.grammar import CLAUSE_END, START, Grammar, Saying, frame, words

_ARTICLES = "der die das den dem des ein eine einen einem einer eines im am zum zur beim vom"
_OWNER = r"(?: (?:de[sr]|eine[sr]) \w+)?"
_ADVERB = r"(?:(?:oft|häufig|allgemein|kurz|üblicherweise) )?"

GERMAN = Grammar(
    articles={article: article for article in _ARTICLES.split()},
    frames=(
        frame(
            r"(?<!auch) als ",
            rf"{_OWNER} (?:bezeichnet|definiert)(?:[.,;:]| w[ie]rd| und)",
            Saying.NAMES,
        ),
        frame(
            r"\bw(?:ird|erden) (?:.* )?(?<!auch )(?<!oder )",
            rf"{_OWNER} genannt(?:[.,;:]| und)",
            Saying.NAMES,
        ),
        frame(
            r"^als ", r" (?:bezeichnet man|wird .* bezeichnet|werden .* bezeichnet)", Saying.DEFINES
        ),
        frame(r"\. Der Begriff dafür ist ", CLAUSE_END, Saying.NAMES_IN_PASSING),
        frame(r"^unter (?:dem Begriff )?", r" versteht man ", Saying.DEFINES),
        frame(
            rf"\b(?:nennt man|(?<!das )heißt|heißen|nennt man (?:den|die|das) \w+|"
            r"bezeichnet man (?:.* )?(?<!auch )als|"
            rf"spricht man (?:\w+ )?von) {_ADVERB}",
            CLAUSE_END,
            Saying.NAMES,
        ),
        frame(
            START,
            r"(?: eine[sr] \w+)? (?:ist definiert als|bezeichnet|besagt|bedeutet|gibt an,) ",
            Saying.DEFINES,
        ),
        frame(
            START,
            r"(?: eine[sr] \w+)? (?:ist|sind) (?:eine?|der|die|das) "
            r"(?!(?:wichtig|sehr|gut|häufig|Beispiel|weiter|ander)\w*\b|(?:\w+ ){1,2}und)",
            Saying.EQUATES,
        ),
        frame(
            START,
            r" (?:sind (?:\w+ ){0,2}\w+, (?:die|deren|bei denen)|besteh(?:t|en) aus|"
            r"entsteh(?:t|en),|beschreibt|gibt .* an[,.]) ?",
            Saying.DESCRIBES,
        ),
        frame(START, r": ", Saying.EQUATES),
        frame(r"\bso ?genannte[nrsm]? ", CLAUSE_END, Saying.NAMES_IN_PASSING),
    ),
    opener=words(
        r"""^(?:aber|und|doch)\ |(?<=\w)\ (?:also|dabei|allerdings|jedoch|hingegen|dagegen|
        somit|folglich|daher|deshalb|wiederum)(?=\ )"""
    ),
    dependent_start=words(
        r"""(?:er|sie|es|ihre?|seine?|da(?:her|bei|zu|mit|durch|von|für|r\w+|nach|gegen)|dann|
        so|auch|außerdem|zudem|somit|deshalb|beide\w*|andere\w*|ebenso|vielmehr|entsprechend|
        umgekehrt|anschließend|eine?\ (?:ander|weiter|zweit)\w+|das\ (?:ist|heißt|nennt|
        bedeutet|wird)|(?:\w+\ ){1,2}(?:er|sie|ihn))\b"""
    ),
    plural_pronoun=re.compile(r" ihnen\b"),
    dependent=words(
        r"""(?<!\.)[ (](?:dies(?:e[mnrs]?)?|hier\w*|dabei|dazu|dort|solche?[mnrs]?|derartige\w*|
        obige\w*|oben|unten|folgende\w*|vorherige\w*|letztere\w*|abbildung|abb|tabelle|kapitel|
        abschnitt|siehe|ich|ebenfalls|zwar|letzten\ beispiel|dafür)\b"""
    ),
    word_classes={
        "personal": "wir uns unser unsere du dich dein ich",
        "third person": "er ihn ihm",
        "pointing": "jene jener jenes",
        "counting": "zwei drei vier fünf sechs",
        "pronoun": "sie ihr ihre ihren ihrer seine seinen seiner",
        "past": "war waren hatte hatten wurde wurden begann",
        "hedging": "würde könnte vielleicht wahrscheinlich scheint manchmal bisweilen",
        "usual": "oft oftmals meist häufig üblicherweise meisten",
        "additive": (
            "auch andere anderen weitere weiteren wieder noch ähnlich zusätzlich ebenso "
            "entsprechend"
        ),
        "dated": "nun jetzt heute derzeit jahr jahre jahrhundert prozent",
        "praising": (
            "wichtig wichtige wichtiger wichtigsten interessant schwierig berühmt beliebt "
            "gut beste leicht einfach sehr ziemlich"
        ),
        "vague": (
            "viele vielen mehrere verschiedene verschiedenen einige manche dinge faktoren rolle"
        ),
        "exemplifying": "beispiel beispiele beispielsweise etwa",
        "pictorial": "links rechts rot blau grün zeigt bild foto diagramm graph pfeil",
        "calculating": (
            "gleichung gleichungen formel aufgabe lösen berechnen berechnet wert gilt "
            "ergibt schritt"
        ),
        "negating": "nicht kein keine nie ohne",
        "conditional": "wenn falls sobald",
        "restricting": "welche welcher welches deren dessen denen",
        "causal": "weil da aufgrund verursacht",
        "conceding": "aber obwohl trotz während",
        "universal": "alle immer stets jede jeder jedes nur muss",
        "definite": "der die das",
        "indefinite": "ein eine einen einem einer eines",
        "joining": "und oder",
        "able": "kann können",
    },
    afterthought=words(r",\ (?:und|aber|während|wobei|beispielsweise|also)\b|[;:]\ |:$|\ --?\ "),
    clause_break=words(r";\ "),
    pronoun_subject=re.compile(r"(?:Er|Sie)(?= (?:ist|sind|besteh(?:t|en)|gibt|beschreibt)\b)"),
    names_previous=(
        (re.compile(r"(?:Dies|Das) (?:nennt man|bezeichnet man als)"), "Der Begriff dafür ist"),
        (
            re.compile(r"Diese[mnrs]?(?= [^.]{3,90} (?:genannt|bezeichnet|heißt|heißen|nennt)\b)"),
            r"\g<0>",
        ),
    ),
    scales=(
        "direkt proportional | umgekehrt proportional | quadratisch proportional",
        "größer als | kleiner als | genauso groß wie",
        "höher als | niedriger als | genauso hoch wie",
        "senkrecht zu | parallel zu | schräg zu",
        "senkrecht zur | parallel zur | schräg zur",
    ),
    unasserted=words(r"\b(?:wenn|falls|ob|sobald)\b[^,]*$|^ist\b|\b(?:und|oder|viel|\w*mal)\ $"),
    finite_verb=re.compile(r"ist|sind|hat|haben|kann|können|wird|werden|[a-zäöüß]{3,}t"),
    modals=frozenset(),
    verb_endings=(),
    bare_after=frozenset({"als", "von", "mit", "durch", "aus", "man", "heißt", "„", '"'}),
    has_free_order=True,
    adjective=re.compile(r"[a-zäöü]"),
    genus=words(r"[^.]{0,20}?\b(?:ist|sind|man)\ (?:(?:eine?n?|der|die|das|den)\ )?"),
    synonym=words(
        r""",?\ \(?(?:oder(?:\ auch|\ kurz)?|auch(?:\ als)?|bzw\.|beziehungsweise|kurz:?|also)\ |
        \ \(|/"""
    ),
    other_name=words(r"\b(?:auch|kurz)\b"),
    hypernym=words(
        r""",?\ \(?(?:(?:ist|sind)(?:\ \w+){0,3}|wie(?:\ beispielsweise|\ etwa)?|z\.\ ?B\.|
        zum\ Beispiel|beispielsweise|(?:und|oder)\ andere)\ """
    ),
    sibling=words(r"(?:,|\ und|\ sowie)\ (?:(?:der|die|das|eine?)\ )?"),
    meanings=(
        words(
            r"""(?:der\ |die\ |das\ |eine?\ )?____\ (?:ist|sind)\ (?:definiert\ als\ )?
            (?P<meaning>(?:eine?|der|die|das)\ .+)"""
        ),
        words(
            r"""(?P<meaning>(?:eine?|der|die|das)\ [^.;:]+?),?\ (?:wird|werden|heißt|heißen)
            \ (?:als\ )?____(?:\ bezeichnet|\ genannt)?\."""
        ),
        words(
            r"""(?:als|unter)\ (?:\w+\ )?____\ (?:bezeichnet|versteht)\ man
            \ (?P<meaning>(?:eine?|die|das)\ .+)"""
        ),
        words(r"____:\ (?P<meaning>.+)"),
        words(r"welcher\ begriff\ bedeutet\ „(?P<meaning>.+)“\?"),
    ),
    which_meaning="Was bedeutet „{}“?",
    which_term="Welcher Begriff bedeutet „{}“?",
)
