"""Which controllers are connected, and names for the gamepad actions."""

from dataclasses import replace
from typing import Any

from .....base.hints import did_you_mean
from ...common import ACTION_ID, BOOLEAN, INTEGER, NUMBER, TEXT
from ...family import Family
from ...inputs import ACTIONS
from ...model import Local, Param, SdkFunction
from ...spec.base import CheckStage, Constraint, Converter, Spec
from ...spec.lists import ListOf
from ...spec.scalars import Choice, Number
from ...spec.tables import Field, Table
from ...values import UNKNOWN, Mismatch, MismatchKind, Unknown, show
from .. import world

_ACTION_NAMES = """left_stick_x left_stick_y left_stick_click right_stick_x right_stick_y
    right_stick_click left_trigger right_trigger left_bumper right_bumper
    dpad_up dpad_down dpad_left dpad_right x y a b"""
ACTION_IDS = dict(zip(_ACTION_NAMES.split(), ACTIONS, strict=True))
_MODELS = """xbox360 xbox_one xbox_elite xinput_gamepad playstation3 playstation4 playstation5
    switch_pro joycon_left joycon_right joycon_pair standard wheel arcade_stick flight_stick
    dance_pad guitar drum_kit arcade_pad unknown"""
CONTROLLER_FAMILIES = tuple(_MODELS.split())
SLOTS = 4


class _NumberOrName(Spec):
    """An action's number, as `number` describes it, or its name."""

    def __init__(self, number: Spec) -> None:
        self.number = number

    @property
    def expected(self) -> str:
        return f"{self.number.expected}, or a key of `sdk.input.action_ids`"

    def converter(self, stage: CheckStage) -> Converter:
        number = self.number.converter(stage)

        def convert(value: Any) -> Any:
            if type(value) is not str:
                return UNKNOWN if value == Unknown("string") else number(value)
            if value in ACTION_IDS:
                return ACTION_IDS[value]
            help, game_text = did_you_mean(value, ACTION_IDS), f"unknown action key {value}"
            raise Mismatch(MismatchKind.VALUE, f"is {show(value)}", help, game_text)

        return convert


_CONTROLLER = Table(
    "Controller",
    Field("name", TEXT, "The name that the device gives."),
    Field("family", Choice(*CONTROLLER_FAMILIES), "What kind of device it is."),
    Field("prompt_style", Choice("xbox", "playstation", "nintendo"), "Whose symbols to show."),
    Field("face_labels", ListOf(TEXT), "The labels of the south, east, west and north buttons."),
    Field("summary", TEXT, "One line about it."),
    Field("backend", Choice("sdl", "xinput"), "How the game reads it."),
    Field("driver", TEXT, "The backend's driver."),
    Field("paddles", INTEGER, "How many back paddles the game can read."),
    Field("hardware_paddles", INTEGER, "How many the device has."),
    Field("touchpad", BOOLEAN, "It has a touchpad."),
    Field("misc_button", BOOLEAN, "It has a share or a capture button."),
    Field("wireless", BOOLEAN, "It has no cable.", None),
    Field("vendor_id", INTEGER, "Its USB vendor.", None),
    Field("product_id", INTEGER, "Its USB product.", None),
    Field("xinput_subtype", INTEGER, "XInput's device subtype.", None),
)
_CONTROLLERS = Table(
    "Controllers",
    Field("active", INTEGER, "The slot that plays, from 0.", None),
    Field("slots", ListOf(_CONTROLLER), "Slot 0 comes first. An empty slot is a hole."),
)
_SLOT = Constraint(Number(0, SLOTS - 1, rounded=False), "a whole one", lambda n: n % 1 == 0)
_OVERRIDE = next(each for each in world.FUNCTIONS if each.name == "input.override_action")
_ACTION, _VALUE = _OVERRIDE.params

FAMILY = Family(
    functions=(
        SdkFunction(
            "input.controller",
            "The controller in a slot.",
            (Param("slot", _SLOT, "By default the one that plays.", None),),
            Local(strict=True),
            _CONTROLLER,
            may_be_nil=True,
        ),
        SdkFunction("input.controllers", "Every controller.", (), Local(), _CONTROLLERS),
        SdkFunction(
            "input.action",
            "A gamepad control: 0 or 1 for a button, 0 to 1 for a trigger, -1 to 1 for a stick.",
            (Param("id", _NumberOrName(ACTION_ID), "The action. `api2` takes only its number."),),
            Local(strict=True),
            NUMBER,
        ),
        replace(_OVERRIDE, params=(replace(_ACTION, spec=_NumberOrName(_ACTION.spec)), _VALUE)),
    ),
    constants={
        "capabilities.action_ids": 1,
        "capabilities.controllers": 1,
        **{f"input.action_ids.{name}": action for name, action in ACTION_IDS.items()},
    },
    extensions=(Table("Snapshot", Field("controllers", _CONTROLLERS, "The controllers.")),),
    first_snapshot={"controllers": {"slots": ()}},
)
