"""What every model is built from. Times are seconds since 1970, in UTC."""

import time
import zlib
from typing import Annotated, Self

from sqlalchemy import (
    BigInteger,
    Dialect,
    Double,
    Integer,
    LargeBinary,
    MetaData,
    Text,
    TypeDecorator,
)
from sqlalchemy.orm import DeclarativeBase, mapped_column

Key = Annotated[int, mapped_column(primary_key=True)]
Created = Annotated[float, mapped_column(default=time.time)]
IDS_NEVER_REUSED = {"sqlite_autoincrement": True}


class Precompressed(bytes):
    """A value for a `Compressed` column, made before the transaction that stores it begins."""

    @classmethod
    def of(cls, value: bytes) -> Self:
        return cls(zlib.compress(value))


class Compressed(TypeDecorator[bytes]):
    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: bytes | None, dialect: Dialect) -> bytes | None:
        return value if value is None or isinstance(value, Precompressed) else zlib.compress(value)

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> bytes | None:
        return None if value is None else zlib.decompress(value)


class Base(DeclarativeBase):
    # SQLite can alter a constraint only if it has a name.
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map = {  # noqa: RUF012
        int: BigInteger().with_variant(Integer, "sqlite"),
        float: Double,
        str: Text,
    }
