"""The word lists behind the surface rules: English function words and the commonest verbs."""

_BY_TAG = {
    "DT": "the a an this that these those some any no every each another all both either neither",
    "PRP": "i me you he him she it we us they them myself yourself himself herself itself "
    "ourselves yourselves themselves mine yours hers ours theirs thee thou",
    "PRP$": "my your his her its our their thy",
    "WP": "who whom what whoever whatever which",
    "WP$": "whose",
    "WRB": "when where why how whenever wherever",
    "IN": "of in on at by for with from to into onto upon about above across after against along "
    "among around as before behind below beneath beside between beyond despite during except "
    "inside like near outside over per since than through throughout toward towards under until "
    "unlike via within without because although though if unless whether while whereas",
    "RP": "up down out off",
    "CC": "and or but nor &",
    "MD": "can could may might must shall should will would 'll 'd ca wo",
    "RB": "not n't also very just so too then now here there never always often still even only "
    "already again ever quite rather almost perhaps maybe however thus soon away back together "
    "once yet ago else well instead sometimes later therefore far indeed",
    "UH": "oh ah yes yeah okay ok um uh hi hello hey please wow hm mhm huh",
    "CD": "one two three four five six seven eight nine ten eleven twelve fifteen twenty thirty "
    "forty fifty sixty hundred thousand million billion",
    "JJ": "good new old first second third last next other many much more most less few several "
    "such same own great little big small large long short high low young different important "
    "best better bad early late real sure whole free full true hard easy able black white red "
    "green blue dark poor main major clear strong certain common likely nice dear",
    "NN": "something anything nothing everything someone anyone everyone somebody anybody nobody "
    "everybody thing morning evening king ring spring string ceiling family",
    "NNS": "people men women children feet teeth mice police",
}
TAGS = {word: tag for tag, words in _BY_TAG.items() for word in words.split()}

# Each entry is the base, the past and the participle.
_IRREGULAR = """
    have/had/had do/did/done say/said/said go/went/gone get/got/gotten make/made/made
    know/knew/known think/thought/thought take/took/taken see/saw/seen come/came/come
    give/gave/given find/found/found tell/told/told become/became/become leave/left/left
    feel/felt/felt put/put/put bring/brought/brought begin/began/begun keep/kept/kept
    hold/held/held write/wrote/written stand/stood/stood hear/heard/heard let/let/let
    mean/meant/meant set/set/set meet/met/met run/ran/run pay/paid/paid sit/sat/sat
    speak/spoke/spoken lead/led/led read/read/read grow/grew/grown lose/lost/lost
    fall/fell/fallen send/sent/sent build/built/built understand/understood/understood
    draw/drew/drawn break/broke/broken spend/spent/spent cut/cut/cut rise/rose/risen
    drive/drove/driven buy/bought/bought wear/wore/worn choose/chose/chosen win/won/won
    eat/ate/eaten catch/caught/caught teach/taught/taught sell/sold/sold throw/threw/thrown
    forget/forgot/forgotten sleep/slept/slept shake/shook/shaken bear/bore/born lie/lay/lain
"""
_REGULAR = """
    want need use look seem ask try call help like love live believe happen include provide allow
    add remember consider appear continue learn follow create remain suggest require decide
    explain receive agree avoid remove enjoy turn start talk move show wait guess hope
"""


def _verb_forms() -> dict[str, tuple[str, str]]:
    irregular = [entry.split("/") for entry in _IRREGULAR.split()]
    forms = {participle: ("VBN", base) for base, _, participle in irregular}
    forms |= {past: ("VBD", base) for base, past, _ in irregular}
    for base in [entry[0] for entry in irregular] + _REGULAR.split():
        forms |= {base: ("VB", base), base + "s": ("VBZ", base)}
    forms |= {"has": ("VBZ", "have"), "'ve": ("VBP", "have"), "does": ("VBZ", "do")}
    forms |= {"goes": ("VBZ", "go"), "be": ("VB", "be"), "been": ("VBN", "be")}
    for tag, words in {"VBZ": "is", "VBP": "am are 'm 're", "VBD": "was were"}.items():
        forms |= dict.fromkeys(words.split(), (tag, "be"))
    return forms | {"being": ("VBG", "be")}


VERB_FORMS = _verb_forms()
SINGULARS = {
    "men": "man", "women": "woman", "children": "child", "feet": "foot", "teeth": "tooth",
    "mice": "mouse", "wives": "wife", "lives": "life", "knives": "knife", "people": "person",
}  # fmt: skip
NAME_PARTICLES = frozenset({"de", "del", "la", "da", "van", "von", "der", "al", "bin"})
SUBORDINATORS = frozenset(
    {"because", "although", "though", "if", "unless", "whether", "while", "whereas", "that"}
)
