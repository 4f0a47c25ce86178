"""A real `pgm-editor serve` process on loopback."""

import subprocess
import sys
from urllib.parse import urlsplit

COMMAND = [sys.executable, "-c", "from webapp.cli import main; main()"]


class Server:
    def __init__(self, data_dir, *arguments, command=COMMAND, **process_options):
        self.data_dir = data_dir
        self.port = 0
        self._command = command
        self._process_options = process_options
        self.start(*arguments)

    def start(self, *arguments):
        """After a kill, this starts it again on the same port."""
        options = ["--port", str(self.port), "--data-dir", str(self.data_dir), "--no-browser"]
        self.process = subprocess.Popen(
            [*self._command, "serve", *map(str, arguments), *options],
            stdout=subprocess.PIPE,
            text=True,
            **self._process_options,
        )
        self.owner_url = next(line.strip() for line in self.process.stdout if line.startswith("http"))
        self.port = urlsplit(self.owner_url).port
        self.url = f"http://127.0.0.1:{self.port}"

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
