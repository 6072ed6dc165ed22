"""The standard modules that a bot may import: those whose work is computing."""

OFFERED = frozenset(
    """
    __future__ abc argparse array ast base64 binascii bisect builtins bz2 calendar cmath codecs
    collections colorsys configparser contextlib contextvars copy copyreg csv dataclasses datetime
    decimal difflib dis encodings enum errno fnmatch fractions functools gc genericpath getopt glob
    graphlib gzip hashlib heapq hmac html importlib inspect io ipaddress itertools json keyword
    linecache logging lzma marshal math numbers operator os pathlib pickle pickletools pkgutil
    plistlib posixpath pprint queue quopri random re reprlib secrets shlex stat statistics string
    stringprep struct sys tarfile textwrap threading time token tokenize tomllib traceback types
    typing unicodedata urllib.parse uuid warnings weakref xml zipfile zlib
    """.split()  # noqa: SIM905
)

# Compiled modules behind them. A child cannot load one, so its template does. Builds differ, and
# a missing one is passed over.
EXTENSIONS = """
    _bisect _blake2 _bz2 _codecs_cn _codecs_hk _codecs_iso2022 _codecs_jp _codecs_kr _codecs_tw
    _contextvars _csv _datetime _decimal _elementtree _hashlib _heapq _hmac _json _lzma _md5
    _multibytecodec _opcode _pickle _queue _random _sha1 _sha2 _sha256 _sha3 _sha512 _statistics
    _struct _typing array binascii cmath math pyexpat unicodedata zlib
    """.split()  # noqa: SIM905
