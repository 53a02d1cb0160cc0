"""Words that are not abusive, but that filters watch for and that people therefore disguise.

Model-written, from no corpus.
"""

_BY_TOPIC = {
    "groups of people": """
        african american arab asian atheist autistic black blind brown buddhist catholic chinese
        christian deaf disabled female feminist foreigner gay girl gypsy hindu hispanic homosexual
        immigrant indian islam islamic islamist israel israeli jew jewish jihad jihadi latino
        lesbian male men mexican migrant muslim pakistani palestine palestinian queer refugee
        russian sikh trans transgender white woman women zionist
    """,
    "politics": """
        communist conservative democrat fascist hitler holocaust leftist liberal nazi racism racist
        republican sexist slave slavery terrorism terrorist traitor
    """,
    "violence and self-harm": """
        abuse assault attack beat behead blood bomb burn choke dead death died dying execute
        executed genocide gun hang hanged killer massacre murderer shoot shooting shot stab suicidal
        suicide torture weapon
    """,
    "sex": """
        anal anus blowjob boob breast cum dildo erection fetish horny incest masturbate molest naked
        nipple nude orgasm paedo paedophile pedo pedophile penis porn porno prostitute rapey semen
        sex sexual sexy sperm vagina virgin
    """,
    "drugs, health and fraud": """
        abortion addict cancer cocaine covid disease drug heroin meth scam scammer vaccine virus
        weed
    """,
    "contempt": """
        crazy crook evil fat gross horrible insane lame lazy nasty sick smelly stink
    """,
}
SENSITIVE_WORDS = frozenset(word for words in _BY_TOPIC.values() for word in words.split())
