"""Spellings that rap uses and that CMUdict lacks, or knows only as something else."""

import re

_SOUNDS = """
aight AY1 T | a'ight AY1 T | aiight AY1 T | ak EY1 K EY1 | aka EY1 K EY1 EY1 | ayy EY1
ballin B AO1 L IH0 N | befo B IH0 F OW1 | bih B IH1 | bling B L IH1 NG | bro B R OW1 | bruh B R AH1
c'mere K AH0 M IY1 R | coulda K UH1 D AH0 | cuz K AH1 Z | da D AH0 | dr D AA1 K T ER0 | dre D R EY1
e'ry EH1 R IY0 | errybody EH1 R IY0 B AA2 D IY0 | e'rybody EH1 R IY0 B AA2 D IY0
emcee EH1 M S IY1 | fo F OW1 | flo F L OW1 | gon G OW1 N | hm HH AH1 M | hov HH OW1 V
hunnid HH AH1 N IH0 D | i'ma AY1 M AH0 | i'mma AY1 M AH0 | im AY1 M | ima AY1 M AH0 | imma AY1 M AH0
illest IH1 L AH0 S T | iller IH1 L ER0 | ki K IY1 | mc EH1 M S IY1 | mic M AY1 K | mm AH1 M
mixtape M IH1 K S T EY2 P | motherfucka M AH1 DH ER0 F AH2 K AH0 | muh'fucker M AH1 F AH2 K ER0
muh'fuckin M AH1 F AH2 K IH0 N | nigga N IH1 G AH0 | nuh N AH1 | ny EH1 N W AY1
nyc EH1 N W AY1 S IY1 | nypd EH1 N W AY1 P IY1 D IY1 | og OW1 JH IY1 | ooh UW1 | outro AW1 T R OW0
prolly P R AA1 L IY0 | psst P S IH1 T | realest R IY1 L AH0 S T | remix R IY1 M IH2 K S
robin R AA1 B IH0 N | rza R IH1 Z AH0 | gza JH IH1 Z AH0 | satin S AE1 T AH0 N | sh SH AH1
sho SH OW1 | shoulda SH UH1 D AH0 | skrt S K ER1 T | swag S W AE1 G | tha DH AH0
tryna T R AY1 N AH0 | trynna T R AY1 N AH0 | vs V ER1 S AH0 Z | whatcha W AH1 CH AH0
woulda W UH1 D AH0 | y'all Y AO1 L | ya'll Y AO1 L | yall Y AO1 L | yuh Y AH1
br B ER1 | brr B ER1 | gr G ER1 | grr G ER1 | hmm HH AH1 M | shh SH AH1 | skrrt S K ER1 T
neva N EH1 V AH0 | playa P L EY1 AH0 | playas P L EY1 AH0 Z | mmm AH1 M
o'er AO1 R | e'er EH1 R
"""
SOUNDS = dict(entry.split(" ", 1) for entry in re.split(r" \| |\n", _SOUNDS.strip()))

# (pattern, its standard spelling, and how the word's ending then differs from the standard's).
# A rule applies only where the standard spelling is a word that is known.
RESPELLINGS = [
    (re.compile(pattern), standard, endings)
    for pattern, standard, endings in (
        (r"m[ou]th(?:a|er)(?=f)(?<!mother)", "mother", {}),  # muthafuckin
        (r"(?<=[a-z]{2})ah?$", "er", {"ER0": "AH0"}),  # gangsta, killah
        (r"(?<=[a-z])'(?=[a-z]{2})", "e", {"ER0 IY0": "R IY0"}),  # ev'ry
        (r"(?<=[a-z]{2})'(?=d$|n$)", "e", {}),  # turn'd
        (r"([a-z])\1{2,}", r"\1", {}),  # sooo
        (r"([a-z])\1{2,}", r"\1\1", {}),  # goooood
        (r"([hwy])\1$", r"\1", {}),  # yeahh
        (r"(?<=[a-z]n)(?=t$)|(?<=[a-z])(?=(?:ll|ve|re)$)", "'", {}),  # dont, ive
    )
]
