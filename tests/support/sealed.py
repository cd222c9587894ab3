"""The first program inside a new network namespace: `sealed.py CHANNEL COMMAND...`.

It opens a port on the namespace's own loopback, hands the listening socket to the test through
the inherited descriptor CHANNEL, and becomes COMMAND. So the test answers the command's
requests while the command can reach nothing else.
"""

import fcntl
import os
import socket
import struct
import sys

SET_INTERFACE_FLAGS, UP = 0x8914, 0x1


def main(channel, *command):
    interfaces = {name for _, name in socket.if_nameindex()}
    if interfaces != {"lo"}:
        sys.exit(f"the namespace has other interfaces than loopback: {sorted(interfaces)}")
    with socket.socket() as listener, socket.socket(fileno=int(channel)) as test:
        fcntl.ioctl(listener, SET_INTERFACE_FLAGS, struct.pack("16sH", b"lo", UP).ljust(40, b"\0"))
        listener.bind(("127.0.0.1", 0))
        listener.listen()
        socket.send_fds(test, [b"."], [listener.fileno()])
        os.environ["ANTHROPIC_BASE_URL"] = f"http://127.0.0.1:{listener.getsockname()[1]}"
    os.execvp(command[0], command)


if __name__ == "__main__":
    main(*sys.argv[1:])
