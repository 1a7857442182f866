"""A peer and an application that take turns on a few streams. A small model keeps them clear of listed differences."""

from dataclasses import dataclass, field
from random import Random

COUNT = 800

CODES = [0, 1, 2, 7, 8, 11]
EVENTS = ["inputShutdown", "inputComplete", "outputShutdown", "closeNotify", "noCloseNotify", "other"]
CONNECTION_FAULTS = ["data 0 x", "frame 6 0 0 short", "window 0 0", "reset 99 8", "data 99 x", "settings 5=1"]
HEADERS = ["a=1", "a=2", "b=-", "accept=x,y", "cookie=k=v", "long=x*200"]


@dataclass
class Stream:
    id: int
    is_manual: bool
    window: int  # What we may still send. It is negative by as much as waits, or more.
    peer_head: bool = False
    peer_end: bool = False
    our_head: bool = False
    our_end: bool = False
    is_dead: bool = False
    may_wait: bool = False  # Whether a write may be waiting for a window.
    length_left: int | None = None
    unread: list[str] = field(default_factory=list)


class Conversation:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.is_server = random.random() < 0.55
        self.has_objects = random.random() < 0.35
        self.is_manual = random.random() < 0.35
        self.is_cut = random.random() < 0.6
        self.is_careless = random.random() < 0.3
        # Where the input is cut decides when a window is given back.
        self.has_small_window = not self.is_cut and not self.is_manual and random.random() < 0.5
        self.initial_window = 65535
        self.streams: list[Stream] = []
        self.is_over = False
        options = {"objects": self.has_objects, "manual": self.is_manual, "careless": self.is_careless}
        options |= {f"cut={random.randint(1, 60000)}": self.is_cut, "window=16": self.has_small_window}
        self.steps = [" ".join(["server" if self.is_server else "client", "coarse", *filter(options.get, options)])]

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def fields(self) -> str:
        return "".join(f" {each}" for each in self.random.sample(HEADERS, self.random.choice([0, 0, 1, 3])))

    def body(self) -> str:
        return "".join(self.random.choices("uvwxyz", k=self.random.randint(1, 8)))

    def peer(self, frame: str) -> None:
        """Neighbouring frames often come in one read."""
        if self.steps[-1].startswith("peer ") and not self.has_small_window and self.chance(0.5):
            self.steps[-1] += f" + {frame}"
        else:
            self.steps.append(f"peer {frame}")

    def alone(self, frame: str) -> None:
        self.steps += [f"peer {frame}", "0.state"]

    def arrives(self, stream: Stream, kind: str, words: str, ends: bool) -> None:
        self.peer(f"{kind} {stream.id} {words.strip()}{' end' if ends else ''}")
        stream.peer_end = ends
        if stream.is_manual:
            stream.unread.append(kind)

    def open(self) -> None:
        stream = Stream(2 * len(self.streams) + 3, self.is_manual, self.initial_window)
        self.streams.append(stream)
        if self.is_server:
            self.peer_sends(stream)
        else:
            self.steps.append(f"open {stream.id}")
            self.we_send(stream)

    def peer_sends(self, stream: Stream) -> None:
        if not stream.peer_head and not self.is_server and self.chance(0.25):
            self.arrives(stream, "headers", f":status={self.random.choice([100, 102, 103])}{self.fields()}", False)
        elif not stream.peer_head:
            stream.peer_head = True
            ends = self.chance(0.25)
            statuses = [200, 206, 404, 503, *([204, 304] if ends else [])]
            head = "POST" if self.is_server else f":status={self.random.choice(statuses)}"
            head += self.fields()
            if not ends and self.chance(0.25):
                stream.length_left = self.random.randint(1, 12)
                head += f" content-length={stream.length_left}"  # Netty would move it to the end.
            self.arrives(stream, "headers", head, ends)
        elif not stream.length_left and self.chance(0.25):
            self.arrives(stream, *self.random.choice([("headers", "sum=1" + self.fields()), ("data", "-")]), True)
        elif stream.length_left != 0:
            body = self.body()[:stream.length_left]
            if stream.length_left:
                stream.length_left -= len(body)
            padding = " padded" if not self.has_small_window and self.chance(0.2) else ""
            self.arrives(stream, "data", body + padding, not stream.length_left and self.chance(0.3))

    def we_send(self, stream: Stream) -> None:
        messages: list[str] = []
        while not stream.our_end and (not messages or self.chance(0.5)):
            messages.append(self.next_part(stream) if stream.our_head else self.next_head(stream))
        self.steps.append(f"{stream.id}.out {' + '.join(messages)}")

    def spend(self, stream: Stream) -> str:
        body = self.body()
        stream.window -= len(body)
        stream.may_wait |= stream.window < 0
        return body

    def next_head(self, stream: Stream) -> str:
        if self.is_server and self.chance(0.2):
            status = self.random.choice([100, 102, 103])
            return (f"fullResponse {status} -" if self.has_objects else f"headers :status={status}") + self.fields()
        stream.our_head = True
        stream.our_end = self.chance(0.25)
        has_body = self.has_objects and stream.our_end and self.chance(0.5)
        status = self.random.choice([200, 201, 404, 500, *([204, 304] if stream.our_end and not has_body else [])])
        if not self.has_objects:
            head = f":status={status}" if self.is_server else "POST"
            return f"headers {'end ' if stream.our_end else ''}{head}{self.fields()}"
        kind, head = ("Response", str(status)) if self.is_server else ("Request", "PUT /a?b")
        whole = f"full{kind} {head} {self.spend(stream) if has_body else '-'}"
        extra = self.random.choice(["", " Connection=x X=1", " Transfer-Encoding=chunked", " Cookie=a=1;\\20b=2"])
        host = "" if self.is_server else " Host=h"
        return (whole if stream.our_end else f"{kind.lower()} {head}") + host + self.fields() + extra

    def next_part(self, stream: Stream) -> str:
        stream.our_end = self.chance(0.35)
        if not stream.our_end:
            return f"{'content' if self.has_objects else 'data'} {self.spend(stream)}"
        body = "-" if stream.window >= 0 and self.chance(0.4) else self.spend(stream)
        if self.has_objects:
            return f"last {body}{self.random.choice(['', ' sum=2'])}"
        return self.random.choice([f"data {body} end", f"data {body} end", "headers end sum=2"])

    def read(self, stream: Stream) -> None:
        joins = stream.unread[:2] == ["data", "data"]
        if self.chance(0.3) or joins or not stream.unread:
            self.steps.append(f"{stream.id}.autoRead true")
            stream.is_manual = False
            stream.unread.clear()
        else:
            self.steps.append(f"{stream.id}.read")
            del stream.unread[0]

    def end_badly(self, stream: Stream) -> None:
        roll = self.random.random()
        code = self.random.choice(CODES)
        if stream.peer_end and stream.our_end:
            if self.is_server and not stream.unread:
                self.steps.append(f"{stream.id}.close")
            return
        if roll < 0.45:
            if stream.may_wait:
                return
            self.alone(f"reset {stream.id} {code}")
            if self.chance(0.3):
                self.alone(f"data {stream.id} late")
        elif roll < 0.6 and not (self.is_server and stream.our_end):
            self.steps.append(f"{stream.id}.close")
        elif roll < 0.7 and not stream.unread:
            self.steps.append(f"{stream.id}.out reset {code or 8}")
        elif roll < 0.8 and self.is_careless:
            self.steps.append(f"{stream.id}.error {self.random.choice(['', 'wrapped '])}http2 {code or 2}")
        elif stream.peer_head and not stream.peer_end:
            faults = [f"headers {stream.id} a=b", f"headers {stream.id} end :path=/", f"window {stream.id} 0"]
            if stream.length_left is not None and not self.has_small_window:
                faults.append(f"data {stream.id} x*{stream.length_left + 1}")
            self.alone(self.random.choice(faults))
        else:
            return
        stream.is_dead = True

    def act_on_stream(self, stream: Stream) -> None:
        roll = self.random.random()
        if stream.is_manual and (roll < 0.2 or stream.is_dead):
            self.read(stream)
        elif stream.is_dead or roll > 0.97:
            self.steps.append(f"{stream.id}.state")
        elif roll < 0.5 and not stream.peer_end:
            self.peer_sends(stream)
        elif roll < 0.75 and not stream.our_end:
            self.we_send(stream)
        elif 0.75 <= roll < 0.87:
            increment = self.random.choice([1, 2, 5, 30])
            stream.window += increment
            self.alone(f"window {stream.id} {increment}")
        elif 0.87 <= roll < 0.95:
            self.end_badly(stream)
        elif roll >= 0.95:
            self.steps.append(f"{stream.id}.error {self.random.choice(['io', 'state'])}")

    def change_initial_window(self) -> None:
        window = self.random.choice([0, 0, 1, 3, 10, 65535])
        for stream in self.streams:
            stream.window += window - self.initial_window
        self.initial_window = window
        self.alone(f"settings 4={window}")

    def act_on_connection(self) -> None:
        roll = self.random.random()
        if roll < 0.3:
            self.change_initial_window()
        elif roll < 0.45:
            self.steps.append(self.random.choice(["peer ping 1", "peer pong 2", "0.out ping 3", "0.out window 9"]))
        elif roll < 0.6:
            self.steps.append(f"0.event {self.random.choice(EVENTS)}")
        elif roll < 0.75:
            self.steps.append(f"0.error {self.random.choice(['state', 'streams state', 'streams io'])}")
        elif not any(stream.unread for stream in self.streams):
            self.finish()

    def finish(self) -> None:
        """Ends the connection, or sends GOAWAY while a stream keeps the connection open."""
        self.is_over = True
        code = self.random.choice(CODES)
        live = [each for each in self.streams if not each.is_dead and not each.peer_end]
        endings = ["hangUp", "0.close", f"0.out goaway {code or 2}", f"peer {self.random.choice(CONNECTION_FAULTS)}"]
        if all(each.is_dead or not each.peer_end for each in self.streams) or self.is_server:
            endings.append("0.error tls")
        if live and not any(each.may_wait for each in self.streams):
            last = 0 if self.is_server else self.random.choice(live).id
            endings += [f"peer goaway {last} {code}"] * 2 + ["0.out goaway 0"]
        self.steps.append(self.random.choice(endings))


def generate(random: Random) -> list[str]:
    talk = Conversation(random)
    if talk.chance(0.5):
        talk.change_initial_window()
    for _ in range(random.randint(8, 45)):
        if not talk.streams or (len(talk.streams) < 4 and talk.chance(0.12)):
            talk.open()
        elif talk.chance(0.12):
            talk.act_on_connection()
        else:
            talk.act_on_stream(random.choice(talk.streams))
        if talk.is_over:
            return talk.steps
    return talk.steps + [f"{stream.id}.autoRead true" for stream in talk.streams] + ["peer settings 4=65535"]
