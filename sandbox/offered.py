"""The standard modules that a bot may import: those that are useful without I/O."""

OFFERED = frozenset(
    """
    __future__ abc argparse array ast atexit base64 binascii bisect builtins bz2 calendar cmath
    codecs codeop collections colorsys configparser contextlib contextvars copy copyreg csv
    dataclasses datetime decimal difflib dis doctest email encodings enum errno fileinput fnmatch
    fractions functools gc genericpath getopt gettext glob graphlib gzip hashlib heapq hmac html
    http.cookies importlib inspect io ipaddress itertools json keyword linecache locale logging lzma
    marshal math mimetypes ntpath numbers opcode operator optparse os pathlib pickle pickletools
    pkgutil platform plistlib posixpath pprint queue quopri random re reprlib secrets shlex shutil
    stat statistics string stringprep struct symtable sys tarfile textwrap threading time token
    tokenize tomllib traceback types typing unicodedata unittest urllib.parse uuid warnings wave
    weakref xml zipfile zlib
    """.split()  # noqa: SIM905
)

# Compiled modules behind them. A child cannot load one, so its fork server does. Builds differ, and
# a missing one is skipped. `selectors` is here because importing it makes system calls.
EXTENSIONS = """
    _bisect _blake2 _bz2 _codecs_cn _codecs_hk _codecs_iso2022 _codecs_jp _codecs_kr _codecs_tw
    _contextvars _csv _datetime _decimal _elementtree _hashlib _heapq _hmac _json _lzma _md5
    _multibytecodec _opcode _pickle _posixsubprocess _queue _random _sha1 _sha2 _sha256 _sha3
    _sha512 _statistics _struct _typing array binascii cmath fcntl math mmap pyexpat selectors
    unicodedata zlib
    """.split()  # noqa: SIM905
