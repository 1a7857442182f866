"""Draws our lead over Java Netty as an SVG bar chart. Its colours suit light and dark pages."""

import math
from collections.abc import Iterator
from html import escape

from .verdicts import TRANSPORTS, Verdict

_INK = "#79808a"
_COLOURS = dict(zip(TRANSPORTS, ("#3584e4", "#d9730d")))
_WIDTH, _LEFT, _RIGHT, _TOP = 680, 150, 50, 62
_ROW, _BAR = 34, 13


def _text(x: float, y: float, text: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(text)}</text>'


def _bar(x: float, y: float, width: float, transport: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="{_BAR - 1}" fill="{_COLOURS[transport]}"/>'


def _upright(x: float, top: float, bottom: float, attributes: str) -> str:
    return f'<path d="M{x:.0f} {top:.0f}V{bottom:.0f}" stroke="{_INK}" {attributes}/>'


def _marks(leads: list[Verdict], title: str, bottom: int) -> Iterator[str]:
    bounds = [lead.target.bound for lead in leads if lead.target]
    most = math.ceil(max(1, *bounds, *(value for lead in leads for value in lead.values.values())))
    scale = (_WIDTH - _LEFT - _RIGHT) / most
    yield _text(4, 18, title, 'font-size="15" font-weight="bold"')
    for number, transport in enumerate(TRANSPORTS):
        yield _bar(_LEFT + number * 90, 33, 12, transport) + _text(_LEFT + number * 90 + 18, 44, transport)
    yield _upright(_LEFT + 196, 31, 47, 'stroke-dasharray="3 3"') + _text(_LEFT + 204, 44, "Java Netty")
    for times in range(0, most + 1, math.ceil(most / 10)):
        yield _upright(_LEFT + times * scale, _TOP - 4, bottom, 'stroke-opacity="0.2"')
        yield _text(_LEFT + times * scale, bottom + 16, f"{times}×", 'text-anchor="middle"')
    yield _upright(_LEFT + scale, _TOP - 4, bottom, 'stroke-dasharray="3 3"')
    for row, lead in enumerate(leads):
        top = _TOP + row * _ROW
        noun = lead.measure.partition(",")[0].replace("Memory", "memory")
        yield _text(_LEFT - 8, top + _BAR + 4, f"{lead.workload}, {noun}", 'text-anchor="end"')
        for transport, value in lead.values.items():
            y = top + TRANSPORTS.index(transport) * _BAR
            yield _bar(_LEFT, y, value * scale, transport)
            yield _text(_LEFT + max(value, 1) * scale + 5, y + _BAR - 3, f"{value:.2f}", 'font-size="11"')


def draw(leads: list[Verdict], java_version: str) -> str:
    title = f"Times better than Java Netty {java_version.removesuffix('.Final')} at its best"
    bottom = _TOP + len(leads) * _ROW
    size = f'width="{_WIDTH}" height="{bottom + 24}" viewBox="0 0 {_WIDTH} {bottom + 24}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13" fill="{_INK}">'
    return "\n".join([opening, f"<title>{escape(title)}</title>", *_marks(leads, title, bottom), "</svg>\n"])
