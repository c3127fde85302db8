"""The demo's documents: the running Python's docstrings, so that no corpus is shipped."""

import importlib
import inspect
import warnings
from collections.abc import Iterator
from types import ModuleType

from poolhouse_core.formats.records import DocumentRecord

# Importing these has no effect beyond loading them. An object takes its name from the first.
_MODULES = """
    builtins abc argparse array ast asyncio atexit base64 bdb binascii bisect bz2 calendar cmath
    cmd code codecs collections collections.abc colorsys compileall concurrent.futures
    configparser contextlib contextvars copy csv dataclasses datetime decimal difflib dis doctest
    email.charset email.header email.headerregistry email.message email.parser email.policy
    email.utils enum filecmp fileinput fnmatch fractions ftplib functools gc getopt getpass glob
    graphlib gzip hashlib heapq hmac html html.parser http.client http.cookiejar http.cookies
    http.server imaplib importlib importlib.abc importlib.metadata importlib.resources
    importlib.util inspect io ipaddress itertools json keyword linecache locale logging
    logging.config logging.handlers lzma mailbox math mimetypes multiprocessing.pool numbers
    operator optparse os os.path pathlib pickle pkgutil platform plistlib poplib pprint pydoc queue
    quopri random re runpy sched secrets selectors shelve shlex shutil signal smtplib socket
    socketserver sqlite3 ssl statistics string struct subprocess sys sysconfig tarfile tempfile
    textwrap threading time timeit tokenize traceback tracemalloc types typing unicodedata unittest
    unittest.mock urllib.parse urllib.request uuid warnings weakref xml.etree.ElementTree xml.sax
    xmlrpc.client zipapp zipfile zipimport zlib
"""
MIN_LENGTH = 100


def documents() -> list[DocumentRecord]:
    found = []
    seen: set[str] = set()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Merely looking at a deprecated name warns.
        for module_name, module in _modules():
            for name, member in _members(module_name, module):
                text = getattr(member, "__doc__", None)
                if isinstance(text, str) and len(text := inspect.cleandoc(text)) >= MIN_LENGTH:
                    if text not in seen:
                        found.append(DocumentRecord(id=name, title=name, text=text))
                    seen.add(text)
    return found


def _modules() -> Iterator[tuple[str, ModuleType]]:
    for name in _MODULES.split():
        try:
            yield name, importlib.import_module(name)
        except ImportError:
            continue  # Python may be built without ssl, lzma and the like.


def _members(module_name: str, module: ModuleType) -> Iterator[tuple[str, object]]:
    """The module, its public functions and classes, and their methods, by dotted name."""
    yield module_name, module
    exported = getattr(module, "__all__", None)
    for name in sorted(set(exported or vars(module))):
        member = getattr(module, name, None)
        if name.startswith("_") or not (inspect.isclass(member) or inspect.isroutine(member)):
            continue
        home = (getattr(member, "__module__", None) or module_name).lstrip("_")
        if not exported and home.split(".")[0] != module_name.split(".")[0]:
            continue
        path = name if module_name == "builtins" else f"{module_name}.{name}"
        yield path, member
        if inspect.isclass(member):
            for method_name in sorted(vars(member)):
                method = getattr(member, method_name, None)
                is_method = inspect.isroutine(method) or isinstance(method, property)
                if is_method and not method_name.startswith("_"):
                    yield f"{path}.{method_name}", method
