"""The other spellings that a file's name can have in a download from an older Windows.

A ZIP, an MTL and an FBX may each hold the name in a local code page, and none says in which.
"""

from contextlib import suppress

_IN_ZIPS = ("cp437", "cp850", "cp852", "cp866", "cp932", "gbk", "cp949", "big5", "cp1252")
_IN_TEXT = ("cp1250", "cp1251", "cp932", "gbk", "cp949", "big5")
_AS_READ = ("cp1252", "latin_1")
"""How `decode_text` reads a file that is in one of those."""


def other_spellings(name: str) -> set[str]:
    if name.isascii():
        return set()
    meant = {name} | _recoded({name}, ("cp437",), (*_IN_ZIPS, "latin_1"))
    return (meant | _recoded(meant, _IN_TEXT, _AS_READ)) - {name}


def _recoded(names: set[str], written: tuple[str, ...], read: tuple[str, ...]) -> set[str]:
    spellings = set()
    for name in names:
        for source in written:
            for target in read:
                with suppress(UnicodeError):
                    spellings.add(name.encode(source).decode(target))
    return spellings
