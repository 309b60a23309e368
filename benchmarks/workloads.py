"""What the speed benchmarks share: texts of several sizes, the command and a server."""

import re
import subprocess
import sys
from contextlib import contextmanager
from itertools import islice

import psutil

GISTREE = [sys.executable, "-m", "gistree"]


def read_texts(folder):
    paths = sorted(path for path in folder.rglob("*.txt") if not path.name.startswith("LICENSE"))
    return [path.read_text(encoding="utf-8") for path in paths]


def paragraphs(texts):
    return (line for text in texts for line in text.splitlines() if line.strip())


def short_texts(texts, count):
    return list(islice((line for line in paragraphs(texts) if 8 <= len(line.split()) <= 50), count))


def first_words(texts, count):
    """Whole texts, until they hold `count` words."""
    for text in texts:
        if count > 0:
            yield text
        count -= len(text.split())


@contextmanager
def running_server():
    """Yields the process and its port."""
    command = [*GISTREE, "serve", "--host", "127.0.0.1", "--port", "0"]
    server = psutil.Popen(command, stderr=subprocess.PIPE, text=True)
    try:
        yield server, int(re.findall(r"127\.0\.0\.1:(\d+)", server.stderr.readline())[0])
    finally:
        server.terminate()
        server.wait()
