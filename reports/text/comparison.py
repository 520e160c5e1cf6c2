"""How a run compares with its recording, in words."""

import json
from typing import Any

from ..terminal import count


def comparison_rows(comparison: dict[str, Any]) -> list[str]:
    tolerance, rows = comparison["tolerance"], []
    if difference := comparison["first_difference"]:
        rows.append(f"first difference at tick {difference['tick']}: {difference['what']}")
        for side in ("game", "sim"):
            value = difference[side]
            text = "none" if value is None else json.dumps(value, ensure_ascii=False)
            rows.append(f"  {side + ':':<6}{text}")
    else:
        rows.append(
            f"no difference in {count(comparison['ticks'], 'tick')}: commands exactly, bodies "
            f"within {tolerance['metres']:g} m and {tolerance['degrees']:g}°"
        )
    if drift := comparison["drift"]:
        mean, most = drift["mean"], drift["max"]
        rows.append(f"bodies drift {mean:.4f} m in a second on average, {most:.4f} m at most")
    if error := comparison["game_error"]:
        place = f" at {error['file']}:{error['line']}" if error["file"] else ""
        rows.append(f"the game stopped the mod{place}: {error['message']}")
    return rows
