"""Pipeline changes, events and operations, at the top level and inside callbacks and listeners.

They keep clear of the listed differences: no handler is added to a closed channel, and read() never throws.
"""

from itertools import count
from random import Random

COUNT = 4000

INBOUND = ["channelRead"] * 4 + ["channelReadComplete", "userEventTriggered", "exceptionCaught"]
INBOUND += ["channelWritabilityChanged", "channelInactive", "channelUnregistered"]
OUTBOUND = ["write", "write", "write", "flush", "flush", "read", "close"]


class Script:
    def __init__(self, random: Random) -> None:
        self._random = random
        self._numbers = count()
        self._handlers: list[str] = []
        self.steps: list[str] = []

    def _new_handler(self, depth: int) -> str:
        name = self._random.choice(["h", "h", "h", "in", "out", "shared", "init"]) + str(next(self._numbers))
        if name.startswith("init"):
            for _ in range(self._random.randrange(3)):
                self.steps.append(f"on {name} initChannel {self._action(depth + 1)}")
        else:
            self._handlers.append(name)
            if self._random.random() < 0.15:
                self.steps.append(f"on {name} handlerAdded {self._action(depth + 1)}")
        return name

    def _handler(self) -> str:
        return self._random.choice(self._handlers or ["nobody"])

    def _future(self, depth: int) -> str:
        name = f"m{next(self._numbers)}"
        if self._random.random() < 0.2:
            self.steps.append(f"on {name} done {self._action(depth + 1)}")
        return name

    def _action(self, depth: int) -> str:
        if depth > 3:
            return "log deep"
        return self._random.choice(["throw", "swallow"]) if self._random.random() < 0.2 else self.step(depth)

    def add(self, depth: int) -> str:
        base = self._handler()
        place = self._random.choice(["addLast", "addLast", "addFirst", f"addBefore {base}", f"addAfter {base}"])
        handler = self._handler() if self._random.random() < 0.05 else self._new_handler(depth)
        return f"ifOpen pipeline.{place} {handler}"

    def _change(self, depth: int) -> str:
        old = self._handler()
        if self._random.random() < 0.3:
            return f"ifOpen pipeline.replace {old} {self._new_handler(depth)}"
        return "pipeline." + self._random.choice([f"remove {old}"] * 4 + ["removeFirst", "removeLast", "names"])

    def _origin(self) -> str:
        return "pipeline" if self._random.random() < 0.5 else self._handler()

    def _event(self, depth: int) -> str:
        label = f"e{next(self._numbers)}"
        events = [f"ChannelRead {label}"] * 3 + ["ChannelReadComplete", f"UserEventTriggered {label}"]
        return f"{self._origin()}.fire{self._random.choice([*events, 'ExceptionCaught'])}"

    def _write(self, depth: int) -> str:
        verb = self._random.choice(["write", "write", "writeAndFlush", "writeVoid", "flush", "flush"])
        message = "" if verb == "flush" else f" {self._future(depth)} {self._random.choice([8, 50, 110, 300])}"
        return f"{self._origin()}.{verb}{message}"

    def _other(self, depth: int) -> str:
        recent = f"m{max(next(self._numbers) - self._random.randint(1, 3), 0)}"
        choices = ["ch.state", "ch.autoRead false", "ch.autoRead true", f"{self._origin()}.read", f"cancel {recent}"]
        return self._random.choice([*choices, f"{self._handler()}.isRemoved"])

    def _close(self, depth: int) -> str:
        return f"{self._origin()}.{self._random.choice(['close', 'close', 'disconnect'])} {self._future(depth)}"

    def _later(self, depth: int) -> str:
        return f"later {self.step(depth + 1)}"

    def rule(self, depth: int) -> str:
        name = self._handler()
        events = ["handlerRemoved", *INBOUND * (not name.startswith("out")), *OUTBOUND * (not name.startswith("in"))]
        when = self._random.choice(["on", "on", "after"])
        event = self._random.choice(events)
        return f"{when} {name} {event} {self.step(depth + 1) if event == 'read' else self._action(depth + 1)}"

    def step(self, depth: int) -> str:
        kinds = [self.add, self._change, self._event, self._write, self._other, self._close, self._later, self.rule]
        weights = [4, 4, 6, 9, 3, 2 if depth else 0.2, 1, 1 if depth else 14]
        return self._random.choices(kinds, weights)[0](depth)


def generate(random: Random) -> list[str]:
    script = Script(random)
    steps = script.steps  # Making a step may first append the rules that it needs.
    late = random.random() < 0.25
    steps += ["embedded.unregistered"] * late + ["ch.waterMarks 200 400"]
    for _ in range(random.randint(2, 5)):
        steps.append(script.add(0))
    steps += ["embedded.register"] * late
    for number in range(random.randint(8, 30)):
        direct = [f"embedded.writeInbound i{number}", f"embedded.writeOutbound o{number}", "embedded.checkException"]
        steps.append(random.choice(direct) if random.random() < 0.15 else script.step(0))
    return [*steps, "pipeline.names", "embedded.finish", "embedded.drain"]
