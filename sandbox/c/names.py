"""The library functions that C code may call: ISO C17, less I/O, time, threads and `system`."""

SOURCE_FOLDER = "src/"
"""Where the author's files lie in the compiler's scratch folder."""

FROM_RUNTIME = frozenset(
    """
    malloc calloc realloc aligned_alloc free rand srand debugmsg getenv setlocale
    exit _Exit quick_exit atexit at_quick_exit __assert_fail
    """.split()  # noqa: SIM905
)
"""Supplied by runtime.c."""

_IN_THREE_PRECISIONS = """
    acos asin atan atan2 cos sin tan acosh asinh atanh cosh sinh tanh exp exp2 expm1 frexp ilogb
    ldexp log log10 log1p log2 logb modf scalbn scalbln cbrt fabs hypot pow sqrt erf erfc lgamma
    tgamma ceil floor nearbyint rint lrint llrint round lround llround trunc fmod remainder remquo
    copysign nan nextafter nexttoward fdim fmax fmin fma
    cacos casin catan ccos csin ctan cacosh casinh catanh ccosh csinh ctanh cexp clog cabs cpow
    csqrt carg cimag conj cproj creal
    """
_OTHERS = """
    isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper isxdigit
    tolower toupper isinf isnan
    feclearexcept fegetexceptflag feraiseexcept fesetexceptflag fetestexcept fegetround fesetround
    fegetenv feholdexcept fesetenv feupdateenv
    imaxabs imaxdiv strtoimax strtoumax wcstoimax wcstoumax localeconv setjmp longjmp signal raise
    snprintf sprintf sscanf vsnprintf vsprintf vsscanf swprintf swscanf vswprintf vswscanf
    atof atoi atol atoll strtod strtof strtold strtol strtoll strtoul strtoull abort bsearch qsort
    abs labs llabs div ldiv lldiv mblen mbtowc wctomb mbstowcs wcstombs
    memcpy memmove memcmp memchr memset strcpy strncpy strcat strncat strcmp strcoll strncmp strxfrm
    strchr strcspn strpbrk strrchr strspn strstr strtok strerror strlen
    mbrtoc16 c16rtomb mbrtoc32 c32rtomb btowc wctob mbsinit mbrlen mbrtowc wcrtomb mbsrtowcs
    wcsrtombs wcstod wcstof wcstold wcstol wcstoll wcstoul wcstoull wcscpy wcsncpy wmemcpy wmemmove
    wcscat wcsncat wcscmp wcscoll wcsncmp wcsxfrm wmemcmp wcschr wcscspn wcspbrk wcsrchr wcsspn
    wcsstr wcstok wmemchr wcslen wmemset
    iswalnum iswalpha iswblank iswcntrl iswdigit iswgraph iswlower iswprint iswpunct iswspace
    iswupper iswxdigit iswctype wctype towlower towupper towctrans wctrans
    """
# What the standard headers' macros turn into.
_HELPERS = """
    __errno_location __ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc __ctype_get_mb_cur_max
    _setjmp __sysv_signal __mbrlen __fpclassify __fpclassifyf __fpclassifyl __signbit __signbitf
    __signbitl __isinf __isinff __isinfl __isnan __isnanf __isnanl __finite __finitef __finitel
    """
_ISO = [
    *(name + precision for name in _IN_THREE_PRECISIONS.split() for precision in ("", "f", "l")),
    *_OTHERS.split(),
]
_VERSION_PREFIXES = ("__isoc99_", "__isoc23_")
"""The C library has several versions of some functions, and its headers choose one."""

CALLABLE = FROM_RUNTIME.union(_ISO, _HELPERS.split())
"""What source may name."""

LINKABLE = CALLABLE.union(
    (prefix + name for prefix in _VERSION_PREFIXES for name in _ISO),
    ("sincos", "sincosf", "sincosl", "stpcpy", "mempcpy", "bcmp", "__getauxval"),
)
"""Also the calls that the compiler generates by itself."""


def as_written(symbol: str) -> str:
    """`scanf` for `__isoc99_scanf`."""
    for prefix in _VERSION_PREFIXES:
        symbol = symbol.removeprefix(prefix)
    return symbol
