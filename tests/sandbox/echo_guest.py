"""A guest that answers each request with the request, and bytes in hexadecimal."""

from sandbox.inside import channel


def serve():
    while True:
        request = channel.receive()
        channel.answer(request.hex() if isinstance(request, bytes) else request)
