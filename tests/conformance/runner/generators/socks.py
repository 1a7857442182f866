"""One message of any kind, perhaps of a wrong version or cut short, which is decoded and then encoded again."""

from random import Random

from .wire import counted, letters, pieces

COUNT = 500


def generate(random: Random) -> list[str]:
    code, port = bytes([random.choice([0, 1, 2, 3, 8, 90, 91, 93, 200, 255])]), random.randint(1, 65535).to_bytes(2)
    name, ipv4 = letters(random, 1, 63) + b".test", b"\x0a" + random.randbytes(3)
    address = random.choice([b"\1" + ipv4, b"\3" + counted(name), b"\4\xfd" + random.randbytes(15), b"\x09"])
    user = letters(random, 0, 255)
    target = random.choice([ipv4 + user + b"\0", b"\0\0\0\7" + user + b"\0" + name + b"\0"])
    decoder, encoder, message = random.choice([
        ("request4", "client4", b"\4" + code + port + target),
        ("response4", "server4", b"\0" + code + port + ipv4),
        ("offer", "client5", b"\5" + counted(random.randbytes(random.randrange(4)))),
        ("choice", "server5", b"\5" + code),
        ("login", "client5", b"\1" + counted(user) + counted(letters(random, 0, 255))),
        ("verdict", "server5", b"\1" + code),
        ("request5", "client5", b"\5" + code + b"\0" + address + port),
        ("response5", "server5", b"\5" + code + b"\0" + address + port),
    ])
    message = random.choices([message + letters(random, 0, 3), b"\7" + message[1:], message[:-1]], [8, 1, 1])[0]
    return [f"add {encoder}", f"add {decoder}", "in " + pieces(random, message), "out last"]
