"""A claim: one thing that an answer says, and where it says it."""

from dataclasses import dataclass, field

from grounding.verifier.language.references import Reference

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Cited:
    reference: Reference
    span: Span


@dataclass(slots=True, eq=False)
class Claim:
    """`text` is what is asserted; `positions` has the answer's offset for each of its characters."""

    start: int
    end: int
    text: str
    positions: list[int]
    cited: list[Cited] = field(default_factory=list)
    quotations: list[Span] = field(default_factory=list)
    reply: bool | None = None  # the yes or no that opens it
    reply_span: Span = (0, 0)
    body: int = 0  # where `text` goes on after that yes or no
    context: str = ""  # the topics that it stands under, outermost first
    asserts: bool = True  # False for advice, an offer, a greeting or a topic
    advice: list["Claim"] = field(default_factory=list)  # the sentences beside it that only advise
    is_conclusion: bool = False
    framing: list[int] = field(default_factory=list)  # offsets of the words lifted off it, such as 根据第五条

    def prefix(self, other: "Claim", joint: str = "") -> None:
        """Makes it read after `other`."""
        joint = joint if other.text and self.text else ""
        self.text = other.text + joint + self.text
        self.positions = other.positions + other.positions[-1:] * len(joint) + self.positions
        self.cited = other.cited + self.cited
        self.quotations = other.quotations + self.quotations
        self.framing = other.framing + self.framing

    def part(self, start: int, end: int) -> "Claim":
        """Some of its words, as a claim of their own."""
        positions = self.positions[start:end]
        return Claim(positions[0], positions[-1] + 1, self.text[start:end], positions)


def text_at(answer: str, positions: list[int]) -> str:
    return "".join(answer[at] for at in positions)
