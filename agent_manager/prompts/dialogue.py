"""What is said to a model that keeps a conversation, or moves by a tool call."""

from dataclasses import replace

from agent_manager.calls import Fault, Message
from games._common.text import encodable, printable
from games._common.wording import counted

MAX_SUMMARY_LENGTH = 3_000

TOOL_FORMAT = """\
How to reply:
Each request ends with a form of one or more named fields. Answer it by calling the tool `move` once; text alone is no \
move. Give "explanation", a sentence or two on your choice that no other player sees, and "answer", an object with \
each field by its name. Give an option by its number, or by its exact label where the options have no numbers."""
_LOOK_UPS = "Before each move you may make up to {limit} with the other tools. They show only what your seat may know."
_CONVERSATION = """\
The match is one conversation, so a request does not repeat the events that an earlier one listed. Only the latest \
form is open, and its option numbers hold for that form alone."""

ACCEPTED = "Accepted."
NOT_RUN = "Not run."
NOTHING_SAID = "(no reply)"
OUT_OF_TRIES = "You gave no legal answer to the last form, so it was settled without you."

_AGAIN: dict[Fault, str] = {
    "unreadable": "Your reply could not be read. {reason}",
    "ambiguous": "It is not clear what you chose. {reason}",
    "illegal": "That is not allowed. {reason}",
    "cut_off": "Your reply ran out of room before it ended. Be brief, and decide quickly.",
    "refused": "You declined to answer. This is a move in a game and has no effect outside it.",
}

SUM_UP = f"""\
This conversation has grown too long, and will start again. Apart from the rules and what each request shows you, all \
that carries over is what you write now. Sum up what you will need: your plan, what you have learned about the others, \
and what you have promised. Make no move and call no tool. Reply in plain text of at most {MAX_SUMMARY_LENGTH:,} \
characters."""
_RESTARTED = "The match is under way, and its conversation was shortened."


def terms(*, conversation: bool, look_ups: int) -> list[str]:
    """The paragraphs that end the system prompt."""
    paragraphs = [_LOOK_UPS.format(limit=counted(look_ups, "look-up"))] * bool(look_ups)
    return paragraphs + [_CONVERSATION] * conversation


def tool_complaint(shape: str, fault: Fault, reason: str) -> str:
    return f"{_AGAIN[fault].format(reason=reason)}\n{shape}"


def bounded_summary(text: str) -> str:
    return printable(encodable(text))[:MAX_SUMMARY_LENGTH].strip()


def restart(summary: str) -> str:
    """The summary is quoted line by line, so that it passes for nothing else."""
    quoted = "\n".join(f"> {line}" for line in summary.splitlines())
    return f"{_RESTARTED} You summed it up so:\n{quoted}" if summary else _RESTARTED


def prefaced(message: Message, *remarks: str) -> Message:
    return replace(message, text="\n\n".join([*filter(None, remarks), message.text]))
