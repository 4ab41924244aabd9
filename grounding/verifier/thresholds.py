"""Every number that steers a verdict, with its reason.

The rules' numbers were chosen by trying them on labelled cases. After changing one, measure with `hcp evaluate`.
A finding that is "sure" holds an answer by itself; any other is a doubt for the scorer to weigh. A "reach" counts
content words. A token's "bulk" is 1 for a word, and half of that for a lone Chinese character.
"""

# The policy's default.
DEFAULT_MIN_CONFIDENCE = 0.82  # an answer that scores less is held

# Presence: how far a word of the claim is found in a text, from 0 to 1.
PRESENCE_OF_CHARACTERS = 0.6  # a Chinese word's characters are there, but not as that word
PRESENCE_OF_FRAGMENT = 0.8  # an English word's opening, or a lone character, may belong to another word
SHORT_STEM_LETTERS = 4  # an English stem this short turns up inside unrelated words
STEM_OPENING_LETTERS = 6  # enough letters to tell one English word's family from another's
PRESENCE_POWER = 2  # presence is squared where it is summed, so that several half matches do not make a whole one
WORD_IS_PRESENT = 0.5  # below this the word counts as missing: a shared character or two is not the word

# Nearness: how closely two words of one text belong together, from 0 to 1.
NEARNESS_ACROSS_LIST = 0.7  # another item of a list is less likely to be about the same thing
NEARNESS_ACROSS_CLAUSES = 0.55  # and another clause, less likely still
NEARNESS_DECAY = 0.12  # for each word between the two, so that a word nine away counts about half
LEAST_NEARNESS = 0.2  # a far word of the same claim still says something
LEAST_NEARNESS_IN_SOURCE = 0.3  # in a source, being in the same sentence at all already says much
NEARNESS_OF_CONTEXT = 0.45  # a heading or a lead-in is about every word under it
NEARNESS_OF_ROW_NAME = 0.8  # a row's first cell says what each of its other cells is about
NEARNESS_OF_QUESTION = 0.45  # the question sets the subject as a heading does
NEARNESS_TO_OTHER_VALUE = 0.5  # the words of a clause with a value of its own are mostly about that value

# Affinity: how much of what stands around a word of the claim also stands around a place in the source.
# A lead is one place's affinity less another's.
WORD_PAIR_WEIGHT = 0.35  # two words in the same order add a little to what each says alone
SHARED_CHARACTER_WEIGHT = 0.8  # 签约 resembles 签订, but counts less than the word itself
LEAST_LEAD = 0.1  # a smaller difference is noise
DECISIVE_WORD_LEAD = 0.35  # a word this much nearer to one of two places counts wholly for it
NEIGHBOUR_REACH = 2  # the words on each side that make up a word's place in its sentence
LEAST_SHARED_NEIGHBOURS = 2  # one neighbour in common is chance

# Closeness: how far the words around a difference follow the source. A looser claim may have reworded the difference
# away, so the easier a difference is to reword, the more closeness a sure finding needs.
CLOSE_FOR_LOOK_ALIKE = 0.4  # 定金 for 订金 is wrong in nearly any wording
CLOSE_FOR_PLAIN_SWAP = 0.5  # a reversed limit, two parties exchanged, or an unknown name
CLOSE_FOR_SAME_ACT = 0.6  # an order, a force or an authority differs only if both texts speak of one act
CLOSE_FOR_ONE_WORD = 0.7  # "or", "all", a party or a legal effect: a paraphrase often moves these
CLOSE_FOR_NEGATION = 0.75  # an antonym elsewhere in the clause can make up for a negation
CLOSE_FOR_PROHIBITION = 0.8  # what is forbidden without consent is allowed with it
CLOSE_AS_A_COPY = 0.9  # the claim is the source's sentence, but for the word in question
CLOSE_FOR_IMPLIED_PARTY = 0.95  # the source's party is carried over from another clause, which may be misread

# The claim as a whole.
LEAST_WORDS_TO_STAND_ALONE = 3  # a claim with fewer means nothing without its question
NEAR_COPY_SHARE = 0.9  # a text that has this share of another's words repeats it
FOLLOWS_SENTENCE_SHARE = 0.7  # a claim that has this share of a sentence's words rests on that sentence

# Signals: doubts for the scorer, from 0 to 1. Its weights were fitted to these scales, so refit after a change.
HALF_SIGNAL = 0.5  # a doubt that has an innocent reading too
FAINT_SIGNAL = 0.3  # the evidence has the widening word as well, though perhaps elsewhere
FULL_SIGNAL_OPPOSED_PARTY = 2  # words that give the part to the other side of the contract
FULL_SIGNAL_OTHER_PARTY = 6  # the same for any other party, which may be a second name for the first
FULL_SIGNAL_TERM_LEAD = 3  # a look-alike's lead over the claim's own term
FULL_SIGNAL_LOST_MODIFIERS = 3  # one lost modifier is ordinary shortening
FULL_SIGNAL_UNKNOWN_WORDS = 6  # any paraphrase brings a few words of its own
FULL_SIGNAL_UNKNOWN_NOUNS = 3  # a new noun is a new thing, so fewer are needed
FULL_SIGNAL_UNKNOWN_RUN = 4  # new words in a row are a new statement
VALUE_SIGNAL_DAMPING = 0.5  # keeps one weak word from giving a rival value the full signal

# Values.
MOST_OWN_COUNT = 10  # an answer counts things for itself (分三期) up to about here
MOST_RIVAL_COUNT = 100  # a larger figure in the source is not what such a count misstates
SHORTEST_CASE = 3  # characters; a question may have a shorter name of a case by chance
EXCEPTED_WORDS = 2  # a question may share one word with an exception by chance
LEAST_ON_THE_POINT = 0.55  # a sentence with fewer of a claim's words gives its value to something else
REPLACEMENT_LEAD = 0.3  # a value is offered as the correction only if it fits this much better than the next
RATE_FOR_PERIOD_LAG = 0.3  # 一年 is read as the source's 每年 unless another period fits this much better
VALUE_MARGIN = 0.6  # two values within this of each other fit a place equally well
STRONG_VALUE_SUPPORT = 0.6  # the weight of words that clearly tie a rival value to the claim...
OUTWEIGHED_SHARE = 0.3  # ...if the claim's own value has less than this share of it
FAIR_VALUE_SUPPORT = 0.4  # less will do...
NO_VALUE_SUPPORT = 0.1  # ...if the claim's own value has next to none
LED_SHARE = 0.5  # where the rival also leads by the margin, twice the support is enough
COMPANION_REACH = 8  # two values nearer than this in a claim were probably copied together
MOST_REPEATS_OF_VALUE = 2  # a sentence that repeats a figure more often is too tangled to judge by nearness
CASE_CLAUSES = 3  # a value's case (年满六十周岁的) is in its own clause or the two before
DATE_CUE_CHARACTERS = 20  # room before a date for words such as "commencing on"

# Rates.
RATE_LEAD = 0.5  # another rate must fit this much better than the claim's own
UNMATCHED_RATE_AFFINITY = 0.3  # where the source lacks the claim's rate, another need only fit a little
RATE_OPENING_LETTERS = 5  # "month" in the source may be what "monthly" rewords

# Limits and order.
REVERSED_LIMIT_LEAD = 0.4  # with less, the claim may mean another place that has the limit its way
SURE_REVERSED_LIMIT_LEAD = 1  # needed where that other place is in the evidence too
EVENT_REACH = 2  # the words next to "before" or "after" name the event
REVERSED_ORDER_LEAD = 0.6  # with less, the claim may mean another place that has the order its way
SURE_ORDER_AFFINITY = 1  # a whole telling word in common shows that both speak of one event

# Starting points.
ENGLISH_EVENT_TOKENS = 7  # "the date of receipt of the notice"
CHINESE_EVENT_TOKENS = 6  # 收到甲方书面通知之日
EVENT_CHARACTER_WEIGHT = 0.7  # shared characters count less than a shared word
OTHER_EVENT_SHARE = 0.3  # two events that share less are different events
EVENT_IS_TOLD = 0.7  # if the answer names the source's event somewhere, it may count from both
DATE_WORD_REACH = 2  # "from the date": the word that makes a starting point formal

# Conditions and exceptions.
CONDITION_IS_KEPT = 0.34  # answers shorten conditions, so just over a third of the words will do
ENGLISH_DENIAL_REACH = 2  # from a question's "not" to the fact that it rules out
CONDITION_IS_GONE = 0.2  # with less, not even a trace of it is left
NO_OWN_WORDS = 0.05  # a claim with so few words of its own cannot have reworded a condition
FEW_OWN_WORDS = 0.25  # more are allowed where the claim insists that nothing else is needed
MOST_CASES_WITHOUT_SETTING = 2  # of more conditions than this, the first usually only sets the scene
LEAST_CONDITION_WORDS = 2  # one word is too little to count as a condition, or as a gap in one
MOST_OF_IT = 0.5  # the share of an exception's words that shows it to be the one meant

# Force: must, may, must not and need not.
FORCE_MARGIN = 0.3  # places within this of the best fit equally, and one that agrees is taken
FORCE_VOTERS = 4  # the first words under a force name the act; later ones are detail
ACT_WORDS = 5  # the words that are compared to see whether two forces govern one act...
SAME_ACT_SHARE = 0.6  # ...and the share of them that must agree
VERB_REACH = 2  # a force's verb is one of the first words after it
LEAD_IN_FORCE_REACH = 2  # a force further from the end of a lead-in has its own verb, and does not govern the items

# Negation.
NEGATION_MARGIN = 0.5  # places within this of the best fit equally, so all of them must differ from the claim
NEGATION_AFFINITY = 0.4  # with less, the source uses the word of something else
NEGATED_CLAUSE_SHARE = 0.4  # the answer must have this much of the source's clause to contradict it
NEGATED_CASE_SHARE = 0.8  # inside a condition, more: a source often goes on to the opposite case
NEGATION_LEAD = 0.8  # over a place in the same provision that agrees with the claim
TOUCHED_CLAUSE_SHARE = 0.3  # a negation in a clause that the claim uses less than this is beside the point
LEAD_IN_NEGATION_CLAUSES = 2  # only a lead-in's last clauses reach its items
UNLESS_REACH = 3  # an "unless" that opens the next clause turns this one
WAIVED_WORDS = 4  # what is said not to be needed is named within the first few words
ASKED_WORDS = 2  # a yes-or-no question asks about its last words

# Parties.
PARTY_MARGIN_IN_SENTENCE = 0.25  # within one sentence, nearness tells two parties' verbs apart well
PARTY_MARGIN_ACROSS_SENTENCES = 0.6  # across sentences it does not, so more places count as equal
VOTE_FROM_OTHER_CLAUSE = 0.5  # a party carried over into another clause is only a guess
SURE_PARTY_LEAD = 1  # at least one whole word must give the part to the other party

# Names.
COMPANY_SUFFIX_CHARACTERS = 6  # the length of 有限责任公司
NAME_OPENING_CHARACTERS = 3  # a company's name that opens as a known one does needs nothing before it
MOST_EXTRA_NAME_WORDS = 3  # a place, a trade name and a trade

# Look-alike terms and legal effects.
LONE_TERM_BONUS = 0.5  # a heading of one word has no surroundings to earn affinity with
SURE_TERM_LEAD = 0.9  # where the source has the claim's term too
SURE_ABSENT_TERM_LEAD = 0.4  # where it has only the look-alike
TERM_NEGATION_REACH = 4  # a negation this soon after a term can turn it into its look-alike
EFFECT_IS_PRESENT = 0.8  # shared characters are not enough for a legal effect

# Widening.
WIDENED_WORDS = 3  # "all" covers the next few words

# Wording. A word's strangeness is 1 less its presence in the evidence, the question or the sentences nearby.
NEARBY_PRESENCE = 0.8  # a word counts a little less where only a sentence near the evidence has it
SOMEWHAT_STRANGE = 0.3  # above this, the source does not have the word itself
STRANGE = 0.5  # nor most of its characters
VERY_STRANGE = 0.6  # nor anything that could pass for it
LEAST_NEAR_COPY_WORDS = 5  # a shorter claim matches a sentence by chance
ADDITION_BULK = 2  # a clause with this many strange words...
ADDITION_SHARE = 0.55  # ...that make up this much of it, may be an addition
SURE_ADDITION_BULK = 3  # and with this many...
SURE_ADDITION_SHARE = 0.7  # ...making up this much, it is one, provided that the rest of the claim...
LEAST_FOLLOWING_WORDS = 4  # ...has this many words...
FOLLOWING_SHARE = 0.8  # ...which follow the source this well
MOST_REPLACED_WORDS = 3  # a longer stretch is a paraphrase, not one thing put for another
REPLACED_WORDS_SHARE = 0.4  # if the claim has more of the source's words elsewhere, it only moved them
REPLACED_CLAUSE_SHARE = 0.5  # the answer must follow the rest of the clause

# Fit to the question. A share is of the question's words, each weighed by how telling it is.
ACTING_FIT_SHARE = 0.25  # a sentence on the very party whose act is asked about needs less of the question's words
LIKE_PROVISION_SHARE = 0.45  # a sentence with this share of another's words is its counterpart for another case
CANDIDATES_FOR_KIND = 3  # the best few sentences are searched for the kind of value that was asked for
BETTER_FIT_SHARE = 0.25  # another sentence must meet this much more of the question...
BETTER_FIT_WEIGHT = 0.8  # ...and nearly a whole telling word more
NO_FIT_SHARE = 0.15  # evidence that meets less of the question is about something else
CLEAR_FIT_SHARE = 0.6  # what another sentence must meet to be surely the right one
CLEAR_FIT_SHARE_UNOPPOSED = 0.4  # less will do where the evidence is about something else
UNMET_QUESTION_SHARE = 0.6  # a copied sentence that leaves more of the question unmet is doubted
LITERAL_UNKNOWN_SHARE = 0.15  # an answer with fewer words of its own surely means its evidence
LEAST_SPECIAL_CASE_WORDS = 2  # one unknown word may be the asker's synonym
SPECIAL_CASE_SHARE = 0.6  # most of the words that name the case must be unknown to the evidence

# Quotations.
QUOTED_NEGATION_REACH = 2  # a negation this near before a quotation is part of what it says
QUOTED_TERM_TOKENS = 2  # a quotation no longer than this is a term, which a far negation does not bear on
QUOTED_PHRASE_TOKENS = 3  # one no longer than this is a phrase, which need not carry its sentence's conditions
EXCEPTION_CLAUSES = 2  # an exception governs a clause fewer than this many before it
CONDITION_CLAUSES = 3  # a condition governs an outcome fewer than this many clauses after it

# References to provisions.
OTHER_REFERENCE_LEAD = 0.8  # another provision that the source cites must fit this much better than the claim's
CITED_SENTENCES = 40  # bounds the work where a whole chapter is cited
CITED_SUPPORT_GAP = 0.9  # the cited provision may hold fewer of the claim's words than the evidence, by less than one

# Limits on an answer, checked before anything is searched.
LONGEST_ANSWER = 20_000  # characters, not counting a model's reasoning
LONGEST_CLAIM = 3_000
LONGEST_QUESTION = 4_000
MOST_CLAIMS = 300
MOST_CHECKED = 2 * LONGEST_ANSWER  # headings and column names are read again with each item, and count again

# Words that assert nothing.
LEAST_ADVICE_PROBABILITY = 0.7  # an assertion taken for advice goes unchecked, so even odds are not enough
LEAST_UNMARKED_PROBABILITY = 0.88  # more, where no word such as 建议 says that it is advice
LEAST_CLAUSE_PROBABILITY = 0.3  # a clause says less than its sentence, and need only not look like an assertion
LEAST_TOPIC_PROBABILITY = 0.75  # a topic still reaches its items as their context, but nothing checks it
LONGEST_ADVICE = 200  # characters; a longer sentence has room to hide an assertion
LONGEST_TOPIC = 60  # characters; a longer heading says more than what it is about
FEWEST_WORDS_ALONE = 3  # an item with fewer words means nothing without its heading
IDLE_COUNT = 2  # "a copy" and "one or two" count nothing that a document could state

# Amendments: which old text an instruction is about. Likeness is the weighted share of its words that the text has.
SAME_SUBJECT = 0.5  # half of the words that say what is changed
SAME_CASE = 0.7  # a condition that the old text states too; with less, it is a new special case
UNNAMED_DELETION = 0.6  # a deletion that names no provision must resemble it more closely
SAME_TOPIC = 0.4  # what it adds to likeness that both are about, say, the price
TOLD_CHANGE = 0.2  # "is raised to" says that some value changes, so the likest will do
UNTOLD_CHANGE = 0.75  # a value that is merely stated replaces another only on plainly the same point
TIED_PLACES = 0.03  # two old values that fit this equally leave the effect unclear
LIKE_VALUE = 0.06  # for the same unit, or a like size: enough to break such a tie and no more
SHORTEST_TELLING_WORDING = 8  # characters; a statute may have shorter new wording by chance
BRIEF_INSTRUCTION = 5  # words; so few may be no more than an old term by a new name
LIKE_SUM_SIZE = 0.6  # the smaller over the larger; a sum so near an old one may be the same charge renamed
LIKE_RATE_SIZE = 0.2  # rates by the same period are few, and are changed by more
NEARLY_BEST = 0.6  # an amendment in other words than its contract's fits its true place little better than others
LEAST_MOVED = 0.3  # times the difference: nobody extends three days by half a year
MOST_MOVED = 500  # nor raises 180,000元 by 3元
NEW_WORDING = 0.25  # the words around a new value often repeat what several old ones share
NEAR_VALUE = 3  # the reach within which words describe a value

# Governing text: how far a sentence is favoured as evidence. 1 is a clear reason.
FOLLOWED_HITS = 6  # the best hits, whose amendments are considered too
AGAINST_OLD_TEXT = 1.5  # enough to outweigh being cited, since an answer cites a restated clause by its old number
AGAINST_VOID_TEXT = 0.8  # the court's own words, or the chosen option, win wherever they say as much
AGAINST_OTHER_MATTER = 2.0  # a claim that names its contract rests on it, however well a look-alike fits
FOR_OWN_MATTER = 0.3  # a contract's own term comes before the law's default

# Governing text: when a claim is held.
RESTS_ON = 0.6  # of a passage's words, or of the claim's: more than a shared subject accounts for
TELLS_NEW_TERM = 0.35  # of an amendment's new words; an answer that has these has not hidden the change
TELLS_EXCEPTION = 0.45  # of an exception's own words; a mere mention of the asker's fact has fewer
STATES_RULE = 0.3  # of a claim's words, for it to be giving a sentence as the rule
FITS_CASE = 0.6  # the question has one rare word of a contract's special case, or two in English
FITS_CASE_OF_LAW = 1.4  # two, of a statute's, where any one word turns up by chance
SHARE_OF_CASE = 0.5  # and those words are at least half of what the case says
NEXT_CASE_SHARE = 0.3  # of a sentence's words, for it to be on the subject of the one before it
FORBIDDEN_WORDS = 1.5  # advice has a forbidden act, and something of what it is forbidden to do it to
PROHIBITION_CANDIDATES = 8  # sentences searched for one that forbids what is advised
NEAR_CANDIDATES = 3  # the best sentences, from which a claim may have its words though it rests on another
SAME_SUBJECT_OF_RULE = 0.5  # one fairly rare word that a rule and a special case share
SAME_SUBJECT_OF_LAW = 1.0  # two, in a statute, where any word recurs
SAME_CLAUSE_OF_FORM = 0.65  # of a sentence's words, for another contract's to be on the same point
SAME_POINT_ELSEWHERE = 0.45  # of a claim's words, for a contract to have its own term on what the law says
LONGEST_NICKNAME = 10  # characters, with its quotation marks
LEAST_COPIED_WORDS = 4  # a shorter claim is found in any contract
COPIED_SHARE = 0.8  # of the claim's words, in one sentence of another matter
BETTER_ELSEWHERE = 2.0  # words that the other matter has and the claim's own evidence lacks
# Evidence for a whole answer.
REWORDED_SHARE = 0.55  # evidence with less of a claim's telling words may well be the wrong sentence
SAME_PROVISION_LEANING = 0.6  # an answer tends to stay with the provision that it has just used
NEIGHBOUR_LEANING = 0.8  # a conclusion or an application rests on what the claims beside it rest on
MEANING_LEANING = 1.6  # for the sentence nearest in meaning; the second gets half, and so on
CITATION_LEANING = 10.0  # an answer that stands word for word in its own citation rests there
CITED_SHARE = 0.6  # a cited provision that has this share of what the best sentence has is taken at its word
TRANSLATION_LEANING = 4  # times as much for meaning, where the languages differ and words tell nothing
VALUE_SIMILARITY = 0.15  # what having all of a claim's values adds to a sentence's nearness in meaning
MOST_POINTED = 30  # sentences taken from one citation or quotation
STALE_WORD = 0.7  # a word with less freshness is everywhere in its document
SHORT_CLAIM_WORDS = 4  # a shorter claim is looked up together with its question
MOST_EMBEDDED = 600  # sentences; in more, only those found by their words are ranked by meaning
EARLIER_TURNS = 4  # facts from further back in a conversation are seldom still meant
RECALLED = 4  # the sentences nearest in meaning that become candidates

# Calculations.
MOST_CALCULATED = 24  # bounds the search; an answer with more results is held
MOST_OPERANDS = 8  # from the question, and as many from the source: each further one is another chance of luck
MOST_CHANCE = 0.25  # a result that a wrong value would match more often than this proves nothing
COARSEST_GRAIN = 10  # even a round result is one of at least this many that a writer might have given
NEAR_DAYS = 60  # a wrong date is one of about this many
LEAST_BARE_AMOUNT = 100  # a smaller number with no unit more likely counts something than names a sum of money
BASE_WORDS = 3  # 合同总价的: what a share is a share of

# Lists and absence.
ITEM_IS_TOLD = 0.3  # answers shorten a list's items even more than conditions
LEAST_LISTED = 3  # two things joined by "and" are no list
SUBJECT_IS_THERE = 0.5  # a sentence with this share of the words that are said to be absent has the term
MOST_READ_FOR_ABSENCE = 600  # sentences; the whole document must be read to say that it lacks something

# Which findings are final.
OWN_WORDS_OF_COPY = 0.05  # with no more words of its own, a claim copies its source, and the rules read it reliably
OWN_WORDS_OF_PARAPHRASE = 0.15  # with more, it is built otherwise than its source
MOSTLY_UNKNOWN = 0.55  # with more strange words, the evidence is only the nearest sentence, and details would mislead
SIBLING_CLAIMS = 8  # on each side; a reader no longer has one further off in mind

# Confidence.
COPY_CONFIDENCE = 0.999  # a plain copy, which no model need read
ABSENCE_CONFIDENCE = 0.9  # search found nothing against the claim, which is less sure than finding it stated
LEFT_IF_REFUTED = 0.5  # of a claim's confidence, so that the queue can sort held answers
LEFT_IF_UNSETTLED = 0.8  # the same where a rule holds the claim without saying that it is false
REPLY_MARGIN = 1.0  # in log-odds: how much better supported a yes or no must be than its opposite
PASSAGES_KEPT = 5  # of each claim's candidates, for the reviewer to look through
FULL_SIGNAL_LENGTH = 25  # content words
FULL_SIGNAL_SENTENCES = 3  # that a claim rests on, after its first
CLOSE_WORDING_SLOPE = 4  # close wording counts for nothing once a quarter of the words are the claim's own

# The LLM prover: what it is shown.
SURE_CONFIDENCE = 0.98  # nearly all wrong answers that the built-in prover passes have a claim under this
MOST_SHOWN_TOKENS = 48_000  # a long contract with its amendments; past this, models read less well and cost more
MOST_MATTERS_SHOWN = 4  # a question that compares contracts seldom names more
EXTRACT_TOKENS = 2500  # about twenty articles of a statute
HITS_SHOWN = 6  # of the search for the question and answer together
LEADING_HITS = 2  # so many are shown with their surroundings; later ones are mostly chance

# The check of a proof.
LARGEST_OWN_COUNT = 12  # an answer counts this many things or months for itself, with no source
CALENDAR_NUMBERS = (24, 30, 52, 60, 100)  # hours, days, weeks, minutes and per cent, which a step needs no source for
DAYS_IN_A_YEAR = (360, 365, 366)
ROUNDING_SHARE = 0.005  # how far rounding may move a result: 333.33 may be written 333, but 2.5 months are not 3
APPROXIMATION_SHARE = 0.05  # the same for a result that says it is approximate: 约3.3万元 for 33,200元
ABSENT_WORDS_FOUND = 0.75  # a line with this share of the words for what is lacking has the thing, not just its topic
CHECKED_PROOF_CONFIDENCE = 0.95  # code has checked the values and the lines, but the meaning is a model's word

# The LLM's right to release.
EXAM_MOST_RIGHT_HELD = 3  # of 14; a model that proves fewer is not worth its risk
EXAM_MOST_UNNOTICED = 1  # wrong answers, of 20, that only code's check caught
SUSPENDING_ESCAPES = 3  # one or two may be chance
SUSPENDING_SHARE = 0.1  # of its answers that a lawyer looked at again: ten times the rate that is aimed at
SUSPENDING_DAYS = 30  # a wrong answer may take weeks to come to light

# Candidates: the sentences that search offers as evidence for a claim.
WORDS_TO_SEARCH_ALONE = 3  # a shorter claim leans on its question
QUESTION_IN_SEARCH = 0.5  # otherwise the question's words count half
MOST_CANDIDATES = 16  # each is parsed and compared, so more cost time
LEAST_CANDIDATES = 6  # before more are added for the claim's clauses and values
SOURCES_THAT_ADD = 4  # each of the first few documents adds a candidate
QUESTION_CANDIDATES = 5  # the question's own best sentences show whether the answer is to the point
LABEL_WORDS = 2  # what a value is said of stands just before it, as in 履约 保证金 5万元
LABEL_CANDIDATES = 3  # a contract seldom gives one thing's value in more sentences
MOST_LABELS = 4  # bounds the search for one claim
SEARCHED_SYNONYMS = 4  # the commonest come first in each group
COPY_CANDIDATES = 3  # a sentence that the claim restates is among the best few
SHORT_WORD_LETTERS = 5  # a shorter English word is grammar, and stays in a query by meaning
BASE_CANDIDATES = 8  # sentences searched for the amount that a share is a share of
WEAKEST_HIT = 0.08  # a sentence with less of the best score shares only a stray word
COMMON_TERM_SENTENCES = 200  # a term in more sentences than this...
COMMON_TERM_ONE_IN = 8  # ...and in more than one of this many, points to none
HALVING_LENGTH = 1500  # characters; a sentence this long has many terms by chance, and scores half
SENTENCES_FOR_FRESHNESS = 30  # in a shorter document no word is everywhere
LEAST_FRESHNESS = 0.3  # even a word that is everywhere says something
FRESHNESS_START = 1.25  # a word is fresh until a tenth of the sentences have it...
FRESHNESS_SLOPE = 2.5  # ...and stale by the time that two in five do

# Choosing evidence among the candidates. Worth is in telling words.
WORTH_IN_CONTEXT = 0.7  # what a word earns in a sentence's heading or lead-in
MOST_EVIDENCE = 6  # sentences; the model reads no more than about this many
COMMON_WORD_DISCOUNT = 0.7  # what a word loses when every candidate has it
WORTH_OF_TITLE = 0.1  # a question's words for the document point to no sentence in it
WORTH_OF_VALUE = 0.6  # a wrong value must not fetch the sentence that has it
WHOLLY_PRESENT = 0.9  # a sentence is added only for the very word, not for its characters
WORTH_OF_QUESTION = 0.4  # the claim's own words decide, and the question breaks ties
WORTH_OF_PAIR = 0.45  # two words in the same order show that a sentence is the one meant
WORTH_OF_GRAMMAR = 0.7  # for the word of a pair that is not content, such as 不得
LEAST_LEANING_WORTH = 0.3  # what a clear reason adds to a sentence...
LEANING_SHARE = 0.12  # ...plus this share of the claim's worth, so that it counts for long claims too
LENGTH_COST = 0.12  # times the root of a sentence's words, since a long one has more by chance
NAMING_COST = 0.5  # a heading or a line of parties states nothing
LEAST_UNMET_WORTH = 0.6  # a clause that lacks less needs no sentence of its own
OVERALL_FIT_WORTH = 0.5  # of two sentences for one clause, the one nearer the whole claim wins
CLAUSE_SHARE = 0.4  # a second sentence must have this much of its clause...
CLAUSE_GAIN = 0.9  # ...and nearly a word more than the first...
CLAUSE_GAIN_SHARE = 0.25  # ...or a quarter of a long clause
ADDITION_GAIN = 1.8  # any further sentence must bring about two words...
ADDITION_GAIN_SHARE = 0.22  # ...or this share of a long claim
OTHER_SOURCE_COST = 0.4  # one claim seldom rests on two documents
STRANGER_COST = 1.6  # and hardly ever on two matters, or on two distant parts of a code
NEAR_SENTENCES = 60  # about a chapter
SAME_PROVISION_WORTH = 0.3  # and often on two sentences of one provision
FIRST_AID_GAIN = 1.2  # a sentence that only helps to read the evidence needs less...
SECOND_AID_GAIN = 1.5  # ...a second one more...
QUESTION_AID_GAIN = 1.9  # ...and one for the question's words most
ITEMS_SHOWN = 4  # of a list whose lead-in alone is the evidence

# Linking an amendment to its contract. Each kind of match outweighs those after it.
LINK_BY_NUMBER = 100  # a contract's number settles it
LINK_BY_DATE = 20  # its day of signing nearly does
LINK_BY_TITLE = 5  # many contracts share a title
LINK_BY_KIND = 3  # and more a kind, such as 租赁
LINK_BY_PARTY = 8  # for each party in common
SUBJECT_WORDS_A_POINT = 100  # words of the subject only break ties
LEAST_OF_EDITION = 0.6  # of an earlier text's length; a shorter text of a law may be an extract, and supersedes nothing
SHORT_CODE = 4  # characters; a number no longer than this may be a year
SHORT_INSTRUCTION = 3  # words; an amendment's sentence with no more adds no term

# Which documents govern.
SUBJECT_TERMS = 3  # so many, such as the bigrams of 洁净车间, name a matter with no other help
MOST_LAW_READ = 1_000_000  # characters; past this, search picks the laws that matter
BRAND_CHARACTERS = 2  # a Chinese company's short name is its first two after the place
CONTRACT_NUMBER_DIGITS = 8  # a shorter run with nothing to announce it is a sum or a year
SPECIAL_CASE_CANDIDATES = 12  # sentences searched for a provision that fits the asker's facts
OWN_TERM_CANDIDATES = 8  # sentences searched for a term that displaces a general rule
LOOK_ALIKES_READ = 12  # whose wording is compared; figures are compared across all
COUNTERPART_CANDIDATES = 6  # sentences of a look-alike searched for the same term
OTHER_MATTER_CANDIDATES = 3  # sentences of other matters searched for a claim's true source
SAME_POINT_ONE_IN = 4  # two provisions with rival values are one point if they differ in one word of this many
SAME_POINT_AFFINITY = 0.3  # the other document's value must fit the claim at all...
SAME_POINT_SHARE = 0.6  # ...and nearly as well as its own
RULING_SENTENCES = 15  # a judgment's orders are among its last sentences

# Cutting text into sentences and lines.
SHORTEST_LEAD_IN = 8  # characters; 甲方（盖章）： introduces nothing
WRAPPED_LINE = 24  # characters; a shorter line that ends without a stop is an item, not wrapped text
LONGEST_HEADING = 30  # characters; a longer bold or numbered line is a sentence
LONGEST_CAPTION = 60  # characters; a longer line above a table does not just state its unit

# How much of a library is read.
FEW_MATTERS = 40  # up to here all can be read for every answer
SHORTLISTED = 30  # passages that a search offers, in a larger one
HOUSE_CONTRACTS = 3  # with fewer, being in most contracts does not show whose library it is
