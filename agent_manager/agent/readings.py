"""Puts what was read in a reply on the record of its call."""

from agent_manager.calls import Exchange
from agent_manager.parsing.reader import Reading


def record_reading(exchange: Exchange, reading: Reading) -> None:
    exchange.answer, exchange.explanation = reading.answer, reading.explanation
    exchange.fault, exchange.reason = reading.fault, reading.reason
