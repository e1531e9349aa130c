"""CHILDES CHAT transcripts: what the chosen speakers said, without transcription codes."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from lexage.errors import LexageError
from lexage.files import limits

# CHAT's roles for people who are, or are usually, children.
CHILD_ROLES = frozenset(
    """
target_child child sibling brother sister playmate boy girl teenager student cousin schoolmate
""".split()
)
NOT_PEOPLE = frozenset({"environment", "non_human", "toy"})
ADULT_MONTHS = 18 * 12

_UTTERANCE = re.compile(r"\*([^\s:]+)\s*:(.*)")
_AGE = re.compile(r"(\d+);(\d*)(?:\.(\d*))?")
_TIMING = re.compile(r"[\x15•][^\x15•]*[\x15•]|\b\d+_\d+\b")
_SCOPE = r"(?:<[^<>]*>|(?<![^\s<>\]])[^\s<>\[\]]+)"  # what a code applies to: <words> or a word
_REPLACED = re.compile(_SCOPE + r"\s*\[::?\s([^\[\]]*)\]")
_RETRACED = re.compile(_SCOPE + r"\s*\[/[/?-]*\]|<([^<>]*)>")
# Codes other than retracings, pauses, and the mark of an overlap.
_CODE = re.compile(r"\[(?!/[/?-]*\])[^\[\]]*\]|\([\d:.]*\)|\+<")
# Fillers, fragments and actions (&), omitted words (0), and speech that was not made out.
_UNSPOKEN = re.compile(r"[&0#].*|(?:xxx?|yyy?|www)(?:@\w*)?")
# Special-form markers, repeated sounds, stress and lengthening.
_NOT_SPELLING = re.compile(r"@.*|↫[^↫]*↫|[ˈˌː]")


@dataclass
class Transcript:
    utterances: list[str] = field(default_factory=list)
    corpus: str | None = None
    child_age_months: float | None = None
    bad_lines: list[int] = field(default_factory=list)
    is_chat: bool = False


def clean_utterance(line: str) -> str:
    """`<I wan> [//] I wanna [: want to] go (.) &=laughs !` gives `I want to go!`."""
    line = _CODE.sub(" ", _REPLACED.sub(r"<\1>", _TIMING.sub(" ", line)))
    changed = 1
    while changed:  # from the inside out, since scopes nest
        line, changed = _RETRACED.subn(r" \1 ", line, count=1)
    words: list[str] = []
    for item in line.replace(",", " , ").split():
        if item in {",", "„", "‡"} and words:
            words[-1] = words[-1].removesuffix(",") + ","
        elif not _UNSPOKEN.fullmatch(item.strip('<>“”".?!')):
            words += _spelled(item)
    mark = line.rstrip()[-1:]
    return " ".join(words).removesuffix(",") + (mark if mark in "?!" else ".") if words else ""


def _spelled(item: str) -> list[str]:
    """`(be)cau:se` is because, `foot+ball` is foot-ball, and `Winnie_the_Pooh` is three words."""
    text = _NOT_SPELLING.sub("", item).replace("+", "-")
    if not text.isalpha():
        text = "".join(c for c in text if c in "'’_-" or unicodedata.category(c)[0] in "LMN")
    return [part.strip("-") for part in text.split("_") if any(map(str.isalpha, part))]


def read_transcript(
    lines: Iterable[str], speakers: Collection[str] = ("adults",), place: object = "the transcript"
) -> Transcript:
    """`speakers` holds `adults`, `children`, `all`, or codes and roles such as `MOT`, `Father`."""
    wanted = {speaker.lower() for speaker in speakers}
    transcript = Transcript()
    roles = {"CHI": "target_child"}
    ages: dict[str, float | None] = {}
    said: list[tuple[str, str]] = []
    for number, line in _logical_lines(lines):
        header, _, content = line.partition(":")
        header, utterance = header.strip().lower(), _UTTERANCE.match(line)
        if header == "@participants":
            people = (entry.split() for entry in content.split(","))
            roles |= {names[0].upper(): names[-1].lower() for names in people if len(names) > 1}
        elif header == "@id" and len(cells := [c.strip() for c in content.split("|")]) > 7:
            transcript.corpus = cells[1] or None
            ages[cells[2].upper()] = _months(cells[3])
            if cells[7]:
                roles[cells[2].upper()] = cells[7].lower()
        elif header.startswith("@age of "):
            ages[header.split()[-1].upper()] = _months(content.strip())
        elif utterance and len(line) > limits.UTTERANCE_CHARACTERS:
            raise LexageError(
                f"{place}, line {number}: an utterance of over {limits.UTTERANCE_CHARACTERS:,} "
                "characters; start each one on a new line, with its speaker"
            )
        elif utterance and "\ufffd" not in line and line.count("[") == line.count("]"):
            said.append((utterance[1].upper(), utterance[2]))
        elif not line.startswith(("@", "%")):
            transcript.bad_lines.append(number)
        transcript.is_chat |= bool(utterance) or header in {"@begin", "@participants"}

    def is_wanted(code: str) -> bool:
        role, age = roles.get(code, ""), ages.get(code)
        is_child = role in CHILD_ROLES if age is None else age < ADULT_MONTHS
        group = "" if role in NOT_PEOPLE else "children" if is_child else "adults"
        return not wanted.isdisjoint({"all", group, code.lower(), role} - {""})

    cleaned = (clean_utterance(text) for code, text in said if is_wanted(code))
    transcript.utterances = [text for text in cleaned if text]
    targets = (age for code, age in ages.items() if roles.get(code) == "target_child")
    transcript.child_age_months = next((age for age in targets if age is not None), None)
    return transcript


def _logical_lines(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Join continuation lines, which are indented, to the line that they continue."""
    start, joined = 0, ""
    for number, line in enumerate(lines, 1):
        text = line.strip().lstrip("\ufeff")
        if joined and line[:1] in "\t " and not re.match(r"[*%]\w+:|@[A-Z]", text):
            joined += " " + text
        elif text:
            if joined:
                yield start, joined
            start, joined = number, text
    if joined:
        yield start, joined


def _months(age: str) -> float | None:
    """CHAT writes ages as `years;months.days`."""
    match = _AGE.match(age)
    if not match:
        return None
    years, months, days = (int(part or 0) for part in match.groups())
    return round(12 * years + months + days / 30.4375, 2)
