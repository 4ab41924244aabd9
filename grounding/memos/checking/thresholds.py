"""The numbers that decide whether a doubt of the verifier's is worth a comment.

The verifier holds whatever it cannot prove. Most of a memo is its writer's own and cannot be proven, so a comment
needs a passage that the statement clearly sets out to repeat. Words are counted by their bulk.
"""

# Fewer shared words than this, and a passage is only the nearest that search could find.
LEAST_SHARED_WORDS = 2.5
# A citation says which passage is meant, so less is needed.
LEAST_SHARED_IF_CITED = 1.0
# The share of the words around a figure or a name that its passage must have.
CLOSE_IF_CITED = 0.3
CLOSE = 0.55
# So close that it repeats the source, even beside words that usually mark the writer's own figure.
CLOSE_DESPITE_OWN_WORDS = 0.9
# How many more of those words a passage with another figure must have than one with the memo's own.
RIVAL_LEAD = 1.5
RIVAL_LEAD_IF_DOUBTED = 0.25  # by the verifier
# How many words on each side of a figure say what it is a figure of.
OWN_LABEL_WORDS, SOURCE_LABEL_WORDS = 2, 3
SHARED_FIGURES = 2  # so many of its other figures in one passage show which passage a statement repeats
SLIGHT_COUNT = 3  # up to here writers count things for themselves
# A changed party, force or negation is told from a paraphrase only in a near copy.
NEAR_COPY = 0.85
SHORTEST_COPY = 6  # words

# How many more of a statement's words another provision must have, before the cited one is called wrong.
OTHER_PROVISION_LEAD = 1.25
# And how many times as many: a long statement gains a word or two anywhere.
OTHER_PROVISION_RATIO = 1.2
# The share of a statement that the other provision must have.
OTHER_PROVISION_SHARE = 0.4
# A cited provision with less than this share of a statement's words is about something else.
UNRELATED_SHARE = 0.2
RIVAL_SENTENCES = 8  # of the verifier's candidates, how many are weighed against the cited provision

# Likeness out of 100, from which words in quotation marks are a misquotation and not somebody else's words.
MISQUOTED = 62
MISQUOTED_IF_CITED = 45
# Shorter than this, words in quotation marks are a term, or irony.
SHORTEST_QUOTATION = 3  # words
MISSPELT_NAME = 75  # likeness to a party's name
