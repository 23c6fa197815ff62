"""A readable name for an entity."""

from collections import Counter

PRONOUNS = frozenset(
    """
    i me my mine myself you your yours yourself yourselves thou thee thy thine he him his himself
    she her hers herself it its itself we us our ours ourselves they them their theirs themselves
    this that these those who whom whose which one
    ik mij me mijn m'n mijne mezelf mijzelf jij je jou jouw jezelf u uw uzelf gij ge hij ie hem 'm
    zijn z'n zijne zich zichzelf hemzelf zij ze haar hare d'r haarzelf het 't wij we ons onze
    onszelf jullie hen hun hunne elkaar elkander die dat deze dit wie wat welke wier wiens
    """.split()  # noqa: SIM905
)


def name_of(mentions: list[str]) -> str:
    """The most used proper name, at its fullest; else the first description; else a pronoun."""
    full = [mention for mention in mentions if mention.lower() not in PRONOUNS]
    proper = [
        m for m in full if len(m.split()) <= 5 and m[:1].isupper() and m.split()[-1][0].isupper()
    ]
    if not proper:
        return (full or mentions)[0]
    commonest = Counter(proper).most_common(1)[0][0]
    return max((m for m in proper if set(commonest.split()) <= set(m.split())), key=_word_count)


def _word_count(mention: str) -> int:
    return len(mention.split())
