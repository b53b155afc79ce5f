"""How German textbooks define terms and relate them."""

import re

from reread.drafting.grammar import CLAUSE_END, START, Grammar, frame, words

_ARTICLES = "der die das den dem des ein eine einen einem einer eines im am zum zur beim vom"
_ADVERB = r"(?:(?:oft|häufig|allgemein|kurz|üblicherweise) )?"

GERMAN = Grammar(
    articles={article: article for article in _ARTICLES.split()},
    frames=(
        frame(r"(?<!auch) als ", r" (?:bezeichnet|definiert)(?:[.,;:]| w[ie]rd)", 1, 0),
        frame(r"\bw(?:ird|erden) .*(?<!auch) ", r" genannt[.,;:]", 1, 0),
        frame(r"^als ", r" (?:bezeichnet man|wird .* bezeichnet|werden .* bezeichnet)", 1, 0),
        frame(r"\. Der Begriff dafür ist ", CLAUSE_END, 0.8, 0),
        frame(r"^unter (?:dem Begriff )?", r" versteht man ", 1, 0),
        frame(
            rf"\b(?:nennt man|(?<!das )heißt|heißen|bezeichnet man (?:.* )?(?<!auch )als|"
            rf"spricht man von) {_ADVERB}",
            CLAUSE_END,
            1,
            0,
        ),
        frame(
            START,
            r"(?: eine[sr] \w+)? (?:ist definiert als|bezeichnet|besagt|bedeutet|gibt an,) ",
            0.95,
            0.02,
        ),
        frame(
            START,
            r"(?: eine[sr] \w+)? (?:ist|sind) (?:eine?|der|die|das) "
            r"(?!(?:wichtig|sehr|gut|häufig|Beispiel|weiter|ander)\w*\b|(?:\w+ ){1,2}und)",
            0.9,
            0.06,
        ),
        frame(
            START,
            r" (?:sind (?:\w+ ){0,2}\w+, (?:die|deren|bei denen)|besteh(?:t|en) aus|"
            r"entsteh(?:t|en),|beschreibt|gibt .* an[,.]) ?",
            0.85,
            0.08,
        ),
        frame(r"\bso ?genannte[nrsm]? ", CLAUSE_END, 0.8, 0.05),
    ),
    opener=words(
        r"""^(?:aber|und|doch)\ |(?<=\w)\ (?:also|jedoch|hingegen|dagegen|somit|folglich|daher|
        deshalb|wiederum)(?=\ )"""
    ),
    dependent=words(
        r"""\b(?:dies(?:e[mnrs]?)?|hier\w*|dabei|dazu|dort|solche?[mnrs]?|derartige\w*|obige\w*|
        oben|unten|folgende\w*|vorherige\w*|letztere\w*|abbildung|abb|tabelle|kapitel|abschnitt|
        siehe|ich|ebenfalls|zwar)\b|^(?:er|sie|es|ihre?|seine?|da[a-zäöü]{3,}|dann|so|auch|außerdem|
        zudem|somit|deshalb|beide\w*|andere\w*|ebenso|vielmehr|entsprechend|umgekehrt|anschließend|
        eine?\ (?:ander|weiter|zweit)\w+|das\ (?:ist|heißt|nennt|bedeutet|wird))\b|
        ^(?:\w+\ ){1,2}(?:er|sie|ihn)\b"""
    ),
    anecdotal=words(
        r"""\b(?:wir|uns|unser\w*|du|war|waren|hatte|wurden?|würde|auch|andere\w*|nun|heute|
        wichtig\w*|viele\w*|verschieden\w*|beispiel\w*|nicht)\b"""
    ),
    remark=words(r"\b(?:auch|wichtig\w*|beliebt\w*|\d+-jährig\w*)\b"),
    restrictive=words(r",\ |\b(?:zu[mr]?|für|mit|von|aus)\b"),
    inexact=words(r"\ besteh(?:t|en)\ aus"),
    afterthought=words(r",\ (?:und|aber|während|wobei|beispielsweise|also)\b|[;:]\ |:$|\ --?\ "),
    clause_break=words(r";\ "),
    pronoun_subject=re.compile(r"(?:Er|Sie)(?= (?:ist|sind|besteh(?:t|en)|gibt|beschreibt)\b)"),
    names_previous=(
        (re.compile(r"(?:Dies|Das) (?:nennt man|bezeichnet man als)"), "Der Begriff dafür ist"),
        (re.compile(r"Dieser(?= \w+ (?:wird|heißt) )"), "Der"),
        (
            re.compile(r"Diese(?= \w+ (?:wird|werden|heißt|heißen|nennt man|bezeichnet man) )"),
            "Die",
        ),
        (re.compile(r"Dieses(?= \w+ (?:wird|heißt|nennt man|bezeichnet man) )"), "Das"),
        (re.compile(r"Diesen(?= \w+ (?:nennt|bezeichnet) man )"), "Den"),
    ),
    scales=(
        ("direkt proportional", "umgekehrt proportional", "quadratisch proportional"),
        ("größer als", "kleiner als", "genauso groß wie"),
        ("höher als", "niedriger als", "genauso hoch wie"),
        ("senkrecht", "parallel", "schräg"),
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
    which_term="Welcher Begriff bedeutet „{}“?",
)
