import sys
import typing

import typing_extensions

# skyrl 0.3 claims Python 3.11, but gives pydantic a TypedDict that it accepts only from 3.12.
if sys.version_info < (3, 12):
    typing.TypedDict = typing_extensions.TypedDict
