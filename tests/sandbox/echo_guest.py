"""A guest that answers each request with the request."""

from sandbox.inside import channel


def serve():
    while True:
        channel.answer(channel.receive())
