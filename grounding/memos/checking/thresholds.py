"""The numbers that decide whether a doubt of the verifier's is worth a comment.

The verifier holds whatever it cannot prove. Most of a memo is its writer's own and cannot be proven, so a comment
needs a passage that the statement clearly sets out to repeat. Words are counted by their bulk.
"""

import math

# Fewer shared words than this, and a passage is only the nearest that search could find.
LEAST_SHARED_WORDS = 2.5
# A citation says which passage is meant, so less is needed.
LEAST_SHARED_IF_CITED = 1.0
# The share of the words around a figure or a name that its passage must have.
CLOSE_IF_CITED = 0.3
CLOSE = 0.55
CLOSE_FOR_PLACE = 0.3
# So close that it repeats the source, even beside words that usually mark the writer's own figure.
CLOSE_DESPITE_OWN_WORDS = 0.9
# How many more of those words a passage with another figure must have than one with the memo's own.
RIVAL_LEAD = 1.5
RIVAL_LEAD_IF_DOUBTED = 0.25  # by the verifier
# How many words on each side of a figure say what it is a figure of.
OWN_LABEL_WORDS, SOURCE_LABEL_WORDS = 2, 3
SHARED_FIGURES = 2  # so many of its other figures in one passage show which passage a statement repeats
SLIGHT_COUNT = 3  # up to here writers count things for themselves
# A changed force or negation is told from a paraphrase only in a near copy.
NEAR_COPY = 0.85
SHORTEST_COPY = 6  # words

# Where no passage is repeated, a figure's counterparts are weighed. Two telling words in common weigh about 1.
# The least weight for a comment: in words that state a term, and in words that mark the writer's own figure.
COUNTERPART_OF_TERM, COUNTERPART_OF_OWN = 0.2, 0.9
COUNTERPART_IF_ROUND, COUNTERPART = 0.33, 0.45  # in any others
AGREEING_SHARE = 0.75  # a counterpart that agrees, with this share of the weight, leaves it open
CONTRACT_SENTENCES, OTHER_SENTENCES = 150, 24  # searched out; a short contract is so read whole
# What a word counts for in another clause, in one with a figure of its own, and just before the statement.
OTHER_CLAUSE, OTHER_FIGURES_CLAUSE, EARLIER_WORD = 0.5, 0.25, 0.1
EARLIER_CHARACTERS = 60
COMMONEST_WORD = 0.3  # beside one that the source has once
# A law has every usual period somewhere, and a contract that is not named may still be the one meant.
IF_CITED, IF_CITED_BEFORE, IF_LAW, IF_OTHER_CONTRACT, IF_COMPARED = 1.3, 1.2, 0.85, 0.7, 0.5
# A miswritten figure mostly keeps its unit and its size, or else has gained or lost noughts.
DATE_LIKENESS = (0.5, 1.0, 1.5, 1.5)  # by how many of year, month and day are the same
NEAR_DATE = 0.27  # added for two of the three, which seldom happens by chance
AMOUNT_LIKENESS = ((2, 1.2), (3, 1.0), (10, 0.6), (math.inf, 0.35))  # by how many times the larger is the smaller
SLIPS_OF_SCALE = (10, 100, 1000, 10_000)
SWAPPED_DIGITS = 1.8
OTHER_UNIT_LIKENESS = 0.45

# A party's counterparts are weighed much as a figure's are. The least weight, and the fewest words shared.
OTHER_PARTY, LEAST_SHARED_BY_PARTY = 1.9, 2.0

# How many more of a statement's words another provision must have, before the cited one is called wrong.
OTHER_PROVISION_LEAD = 1.25
# And how many times as many: a long statement gains a word or two anywhere.
OTHER_PROVISION_RATIO = 1.2
# The share of a statement that the other provision must have.
OTHER_PROVISION_SHARE = 0.4
# Within one document, the lead in words weighed by their rarity there: about one that few provisions have.
RARE_WORDS_LEAD = 0.7
# A cited provision with less than this share of a statement's words is about something else.
UNRELATED_SHARE = 0.2
RIVAL_SENTENCES = 8  # of the verifier's candidates, how many are weighed against the cited provision

# Likeness out of 100, from which words in quotation marks are a misquotation and not somebody else's words.
MISQUOTED = 62
MISQUOTED_IF_CITED = 45
MISQUOTED_IF_SPOKEN = 78  # after "said", which also brings in what a party wrote in the contract
# Shorter than this, words in quotation marks are a term, or irony.
SHORTEST_QUOTATION = 3  # words
MISSPELT_NAME = 75  # likeness to a party's name
