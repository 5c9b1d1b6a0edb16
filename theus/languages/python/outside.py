"""What a Python import means when it is not the repository's own.

Invariant: the standard library is listed here, not asked of the running Python, so that every
Python gives the same index.
"""

from collections.abc import Container

from theus.languages.python.manifests import package_id

_ALWAYS = """
    abc antigravity argparse array ast asyncio atexit base64 bdb binascii bisect builtins bz2
    cProfile calendar cmath cmd code codecs codeop collections colorsys compileall concurrent
    configparser contextlib contextvars copy copyreg csv ctypes curses dataclasses datetime dbm
    decimal difflib dis doctest email encodings ensurepip enum errno faulthandler fcntl filecmp
    fileinput fnmatch fractions ftplib functools gc genericpath getopt getpass gettext glob
    graphlib grp gzip hashlib heapq hmac html http idlelib imaplib importlib inspect io
    ipaddress itertools json keyword linecache locale logging lzma mailbox marshal math
    mimetypes mmap modulefinder msvcrt multiprocessing netrc nt ntpath nturl2path numbers opcode
    operator optparse os pathlib pdb pickle pickletools pkgutil platform plistlib poplib posix
    posixpath pprint profile pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat queue
    quopri random re readline reprlib resource rlcompleter runpy sched secrets select selectors
    shelve shlex shutil signal site smtplib socket socketserver sqlite3 sre_compile
    sre_constants sre_parse ssl stat statistics string stringprep struct subprocess symtable sys
    sysconfig syslog tabnanny tarfile tempfile termios textwrap this threading time timeit
    tkinter token tokenize tomllib trace traceback tracemalloc tty turtle turtledemo types
    typing unicodedata unittest urllib uuid venv warnings wave weakref webbrowser winreg
    winsound wsgiref xml xmlrpc zipapp zipfile zipimport zlib zoneinfo
"""
_IN_SOME_VERSIONS = """
    aifc annotationlib asynchat asyncore audioop BaseHTTPServer binhex cgi cgitb chunk commands
    compression ConfigParser Cookie cookielib cPickle crypt cStringIO distutils dummy_threading
    formatter htmlentitydefs HTMLParser httplib imghdr imp lib2to3 mailcap msilib nis nntplib
    ossaudiodev parser pipes profiling Queue SimpleHTTPServer smtpd sndhdr SocketServer spwd
    StringIO sunau symbol telnetlib thread Tkinter urllib2 urlparse uu xdrlib xmlrpclib
"""
STANDARD_LIBRARY = frozenset(_ALWAYS.split())
# A project may well use these names for modules of its own, so those are looked for first.
_SOMETIMES_STANDARD = frozenset(_IN_SOME_VERSIONS.split())

# Import names that differ from their distribution's. The usual distribution comes first.
_DISTRIBUTIONS = {
    "Bio": "biopython",
    "Crypto": "pycryptodome pycrypto",
    "Cryptodome": "pycryptodomex",
    "MySQLdb": "mysqlclient mysql-python",
    "OpenGL": "pyopengl",
    "OpenSSL": "pyopenssl",
    "PIL": "pillow",
    "Stemmer": "pystemmer",
    "_pytest": "pytest",
    "allauth": "django-allauth",
    "argon2": "argon2-cffi",
    "attr": "attrs",
    "bs4": "beautifulsoup4",
    "bson": "pymongo bson",
    "corsheaders": "django-cors-headers",
    "cv2": "opencv-python opencv-python-headless opencv-contrib-python",
    "dateutil": "python-dateutil",
    "discord": "discord-py py-cord",
    "django_filters": "django-filter",
    "dns": "dnspython",
    "docx": "python-docx",
    "dotenv": "python-dotenv",
    "faiss": "faiss-cpu faiss-gpu",
    "fitz": "pymupdf",
    "gi": "pygobject",
    "git": "gitpython",
    "github": "pygithub",
    "google.auth": "google-auth",
    "google.oauth2": "google-auth",
    "google.protobuf": "protobuf",
    "googleapiclient": "google-api-python-client",
    "gridfs": "pymongo",
    "grpc": "grpcio",
    "jose": "python-jose",
    "jwt": "pyjwt",
    "kafka": "kafka-python",
    "ldap": "python-ldap",
    "magic": "python-magic",
    "markdown_it": "markdown-it-py",
    "mpl_toolkits": "matplotlib",
    "multipart": "python-multipart multipart",
    "mysql": "mysql-connector-python",
    "nacl": "pynacl",
    "opentelemetry": "opentelemetry-api",
    "pkg_resources": "setuptools",
    "pptx": "python-pptx",
    "rest_framework": "djangorestframework",
    "serial": "pyserial",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "slugify": "python-slugify",
    "socketio": "python-socketio",
    "socks": "pysocks",
    "telegram": "python-telegram-bot",
    "usb": "pyusb",
    "websocket": "websocket-client",
    "win32api": "pywin32",
    "win32com": "pywin32",
    "win32con": "pywin32",
    "wx": "wxpython",
    "xdist": "pytest-xdist",
    "yaml": "pyyaml",
    "zmq": "pyzmq",
}
_SPELLINGS = ("python-{}", "py{}", "{}-python", "{}-py", "{}-binary", "django-{}")
# Packages that many distributions share, with how many parts of an import name one of those.
_SHARED = {"google.cloud": 3, "azure.mgmt": 3, "azure.storage": 3} | dict.fromkeys(
    ("azure", "backports", "google", "jaraco", "ruamel", "sphinxcontrib", "zope"), 2
)
_LONGEST_NAME = 4


def declared_package(module: str, declared: Container[str]) -> str | None:
    """The one among the declared packages that provides this module."""
    parts = module.split(".")[:_LONGEST_NAME]
    names = [".".join(parts[:length]) for length in range(len(parts), 1, -1)]
    return _first_declared([*names, *_well_known(parts), parts[0]], declared)


def outside_package(module: str, declared: Container[str]) -> str | None:
    """The package that provides this module, or None if it is Python's own or cannot be told."""
    parts = module.split(".")
    respelled = [spelling.format(parts[0]) for spelling in _SPELLINGS]
    if package := declared_package(module, declared) or _first_declared(respelled, declared):
        return package
    if known := _well_known(parts):
        return package_id(known[0])
    length = _SHARED.get(".".join(parts[:2])) or _SHARED.get(parts[0], 1)
    if parts[0] in _SOMETIMES_STANDARD or parts[0].startswith("_") or len(parts) < length:
        return None
    return package_id(".".join(parts[:length]))


def _first_declared(names: list[str], declared: Container[str]) -> str | None:
    return next((package for package in map(package_id, names) if package in declared), None)


def _well_known(parts: list[str]) -> list[str]:
    return (_DISTRIBUTIONS.get(".".join(parts[:2])) or _DISTRIBUTIONS.get(parts[0], "")).split()
