"""A few objects and arrays with awkward strings, cut at random."""

from json import dumps
from random import Random

from .wire import pieces

COUNT = 200


def _value(random: Random, depth: int) -> object:
    kind = random.randrange(0 if depth < 3 else 2, 4 if depth > 0 else 2)
    # An outermost array is not empty, which is a listed difference.
    children = [_value(random, depth + 1) for _ in range(random.randint(depth == 0, 3) * (kind < 2))]
    if kind == 0:
        return {f"k{number}": child for number, child in enumerate(children)}
    if kind == 1:
        return children
    return "".join(random.choices('a"\\{}[], é', k=random.randrange(5))) if kind == 2 else random.choice([1.5, None])


def generate(random: Random) -> list[str]:
    texts = [dumps(_value(random, 0), ensure_ascii=False, indent=random.choice([None, 1])) for _ in range(3)]
    data = random.choice(["", " ", "\r\n"]).join(texts).encode()
    return ["add decoder 10000 " + random.choice(["true", "false"]), "in " + pieces(random, data)]
