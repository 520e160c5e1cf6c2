"""The names of keys, gamepad buttons and actions."""

from string import ascii_uppercase

from ...base.hints import closest

_NAMED_KEYS = """
    Backquote Backslash BracketLeft BracketRight Comma Equal IntlBackslash IntlRo IntlYen Minus
    Period Quote Semicolon Slash AltLeft AltRight Backspace CapsLock ContextMenu ControlLeft
    ControlRight Enter SuperLeft SuperRight ShiftLeft ShiftRight Space Tab Convert KanaMode
    Lang1 Lang2 Lang3 Lang4 Lang5 NonConvert Delete End Help Home Insert PageDown PageUp
    ArrowDown ArrowLeft ArrowRight ArrowUp NumLock NumpadAdd NumpadBackspace NumpadClear
    NumpadClearEntry NumpadComma NumpadDecimal NumpadDivide NumpadEnter NumpadEqual NumpadHash
    NumpadMemoryAdd NumpadMemoryClear NumpadMemoryRecall NumpadMemoryStore NumpadMemorySubtract
    NumpadMultiply NumpadParenLeft NumpadParenRight NumpadStar NumpadSubtract Escape Fn FnLock
    PrintScreen ScrollLock Pause BrowserBack BrowserFavorites BrowserForward BrowserHome
    BrowserRefresh BrowserSearch BrowserStop Eject LaunchApp1 LaunchApp2 LaunchMail
    MediaPlayPause MediaSelect MediaStop MediaTrackNext MediaTrackPrevious Power Sleep
    AudioVolumeDown AudioVolumeMute AudioVolumeUp WakeUp Meta Hyper Turbo Abort Resume Suspend
    Again Copy Cut Find Open Paste Props Select Undo Hiragana Katakana
"""
KEY_NAMES = frozenset(
    _NAMED_KEYS.split()
    + [f"Key{letter}" for letter in ascii_uppercase]
    + [f"{row}{digit}" for row in ("Digit", "Numpad") for digit in range(10)]
    + [f"F{number}" for number in range(1, 36)]
)
"""Bevy's `KeyCode` names, which stand for places on a US keyboard."""

PAD_BUTTONS = {
    "DPadUp": 0x0001,
    "DPadDown": 0x0002,
    "DPadLeft": 0x0004,
    "DPadRight": 0x0008,
    "Start": 0x0010,
    "Back": 0x0020,
    "L3": 0x0040,
    "R3": 0x0080,
    "LB": 0x0100,
    "RB": 0x0200,
    "A": 0x1000,
    "B": 0x2000,
    "X": 0x4000,
    "Y": 0x8000,
}
"""XInput's bits."""

_ACTION_NAMES = """
    LeftStickX LeftStickY L3 RightStickX RightStickY R3 LT RT LB RB
    DPadUp DPadDown DPadLeft DPadRight X Y A B
"""
ACTIONS = dict(enumerate(_ACTION_NAMES.split(), start=64))

_MODIFIERS = {"shift": "Shift", "ctrl": "Control", "control": "Control", "alt": "Alt"}
_EVERYDAY_NAMES = {
    " ": "Space",
    "spacebar": "Space",
    "esc": "Escape",
    "return": "Enter",
    "del": "Delete",
    **{way.lower(): f"Arrow{way}" for way in ("Up", "Down", "Left", "Right")},
    **{
        pattern.format(word): f"{name}{side}"
        for word, name in _MODIFIERS.items()
        for side, patterns in [("Left", "{} l{} left{} {}left"), ("Right", "r{} right{} {}right")]
        for pattern in patterns.split()
    },
}


def suggest_key(name: str) -> str | None:
    """The key name that `name` was probably meant to be."""
    bare = name.removeprefix("Key")
    for candidate in (f"Key{bare.upper()}", f"Digit{bare}", bare):
        if candidate in KEY_NAMES:
            return candidate
    return _EVERYDAY_NAMES.get(bare.lower()) or closest(name, KEY_NAMES)
