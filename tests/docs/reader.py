"""Follows a page of the manual as a reader would: saves its files and runs its commands."""

import re
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from markdown_it import MarkdownIt

from tests.commands import environment
from tests.servers import PASSWORD, Client, Service

TYPES_THE_PASSWORD = f"cardhall() {{ command cardhall \"$@\" <<<'{PASSWORD}'; }}\n"


class Reader(ExitStack):
    """Only the server's port differs from the page, since 8000 may be someone's real server."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.output = folder, ""
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self.site = Client(f"http://127.0.0.1:{port}")
        self.settings = {
            "PATH": f"{Path(sys.executable).parent}:{environment()['PATH']}",
            "XDG_CONFIG_HOME": str(folder / ".config"),
            "XDG_CACHE_HOME": str(folder / ".cache"),
            "CARDHALL_PORT": str(port),
            "OPENBLAS_NUM_THREADS": "1",  # Its threads crawl when other tests share the cores.
        }

    def follow(self, text):
        sentence = ""
        for token in MarkdownIt().parse(text.replace("http://127.0.0.1:8000", self.site.url)):
            if token.type == "inline":
                sentence = token.content
            elif token.info == "sh":
                self.run(token.content)
            elif token.info == "text":
                for line in token.content.splitlines():
                    assert " ".join(line.split()) in " ".join(self.output.split()), self.output
            elif token.type == "fence":
                path = self.folder / re.search(r"`([\w/.]+)`:$", sentence)[1]
                path.parent.mkdir(exist_ok=True)
                path.write_text(token.content)

    def run(self, commands):
        if commands.endswith("cardhall serve\n"):
            self.enter_context(_Terminal(self.folder, commands, **self.settings))
            return
        done = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", TYPES_THE_PASSWORD + commands],
            cwd=self.folder,
            env=environment(**self.settings),
            capture_output=True,
            text=True,
        )
        self.output = done.stdout
        print(commands, done.stdout, done.stderr, sep="")
        assert done.returncode == 0, commands + done.stderr


class _Terminal(Service):
    """The server, as the page starts it, with the default settings."""

    def __init__(self, folder, commands, **settings):
        super().__init__(folder)
        self.commands, self.settings = commands, settings

    def command_line(self):
        return ["bash", "-c", f"cd '{self.folder}' && {self.commands}"]
