"""The closed word classes of English and Dutch that naming and rewriting need."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def plain(word: str) -> str:
    """The spelling under which these lists know a word."""
    return word.lower().replace("’", "'").replace("‘", "'")


# By language, since each has words that are names or nouns in the other.
PRONOUNS = {
    "en": _words("""
        i me my mine myself you your yours yourself yourselves thou thee thy thine thyself ye ya
        he him his himself she her hers herself it its itself we us our ours ourselves 's they them
        'em em their theirs themselves this that these those who whom whose which what one oneself
        both each other all here there then such
    """),
    "nl": _words("""
        ik 'k mij my me mijn myn m'n mijne mezelf mijzelf jij jy je jou jouw jezelf u uw uwe uzelf
        gij gy ge hij hy ie i -i hem 'm zijn zyn z'n zijne zyne zijner zich zichzelf zichzelve
        zichzelven hemzelf zij zy ze haar hare haren harer d'r haarzelf het 't t wij wy we ons onze
        onzen onszelf jullie jelui hen hun hunne hunner elkaar elkander die dien dat deze dezen dit
        wie wat welk welke wier wiens diens dezelve hetwelk er daar hier waar beiden allen zelf men
    """),
}
DETERMINERS = _words("""
    a an the this that these those my your his her its our their some any no every each many most
    all both several few another other one two three four five six seven eight nine ten such
    de het een 't 'n den die dat deze dit mijn m'n jouw je uw zijn z'n haar ons onze hun elk elke
    ieder iedere alle beide sommige enkele veel vele geen twee drie vier vijf zes zeven acht tien
""")
COORDINATORS = _words("and or & en")
RELATIVES = _words("who whom whose which that where die dat wiens wier waar waarin waarvan welke")
# Lower-case words that occur inside names.
PARTICLES = _words("""
    of the for on upon de den der van von het 't ter ten te la le da di du del al el bin ibn op aan
    voor - . 's
""")
PREPOSITIONS = _words("""
    about above across after against along among around as at before behind below beside between by
    down during for from in inside into like near of off on onto out over through to toward towards
    under until up upon with within without
""")
COPULAS = _words("is was are were 's 're be been as zijn waren als heet heette")

_PERSONS = {
    "en": (
        "i me my mine myself",
        "you your yours yourself yourselves thou thee thy thine thyself ye ya",
        "we us our ours ourselves",
    ),
    "nl": (
        "ik 'k mij my me mijn myn m'n mijne mezelf mijzelf",
        "jij jy je jou jouw jezelf u uw uwe uzelf gij gy ge jullie jelui",
        "wij wy we ons onze onzen onszelf",
    ),
}
PERSONS = {
    language: {word: n for n, forms in enumerate(own, 1) for word in forms.split()}
    for language, own in _PERSONS.items()
}

_NO_DUTCH_NOUN = (DETERMINERS | COORDINATORS | PRONOUNS["nl"]) | _words("""
    aan achter bij door in met na naar naast om onder op over tegen tot uit van voor zonder af mee
    toe terug weg als dan maar of omdat toen want al altijd eens even gisteren niet niets nog nooit
    nu ook toch vaak vandaag weer wel iets alles is was waren had hadden heeft hebben werd wordt
    zal zou kan kon wil wilde moet moest gezien gegeven gezegd gevraagd verteld
""")
_NO_ENGLISH_NOUN = (
    DETERMINERS
    | PREPOSITIONS
    | COORDINATORS
    | (PRONOUNS["en"] - {"other"})
    | _words("""
    again ago alone already also although always anyway anymore anything away back because but
    dearly directly enough even ever everything everywhere home how if immediately instead just last
    later more much never next nor not nothing now often once quickly since so something sometimes
    soon still than though today together tomorrow tonight too twice well when where whether while
    why yesterday yet is was are were has had have would will could can should did does
""")
)
# After these, "her" and "haar" cannot be possessive.
OPENS_NO_NOUN = {"en": _NO_ENGLISH_NOUN, "nl": _NO_DUTCH_NOUN}
# After these, "her" and a bare word may be two things: "saw her leave", "gave her money".
TAKES_TWO = _words("""
    ask asked asks bring brings brought call called calls drive drives drove find finds found gave
    get gets give given gives giving got hear heard hears help helped helps keep keeps kept leave
    leaves left let lets letting made make makes making offer offered offers saw see seeing seen
    sees send sends sent show showed shows taught teach tell tells told want wanted wants watch
    watched watches watching
""")
PLURALS = _words("people men women children police folk cattle feet teeth mice geese data media")
