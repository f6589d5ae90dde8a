"""Many leaks on one axis: how far each moves the error, as a share of the sound error."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..._engine.inputs.options import require_number
from ..drawing import TOP, WIDTH, Panel, Reading, Scale, scale_over
from ..phrases import shortened
from ..scene import Scene, require_size
from ..stage import Stage

Leaks = Mapping[str, tuple[float, float]]
LEFT, LANE, MOST_LEAKS, MOST_GROUPS = 116, 46, 12, 3


def leak_chart(groups: Mapping[str, Leaks], title: str = "Every leak, on one scale") -> Stage:
    """One panel for each group, and a bar for each leak's (sound, leaked) pair of errors.

    >>> print(leak_chart({"Selection": {"pure noise": (0.5, 0.04)}}))
    Selection: pure noise 0.5 → 0.04 (−92.0%)
    """
    return Stage(LeakChart(groups, title=title))


class LeakChart(Scene):
    groups: Mapping[str, Leaks]

    hint = "Each bar is the change in the reported error. A bar to the left flatters."

    def __post_init__(self) -> None:
        groups = self.groups.values() if isinstance(self.groups, Mapping) else [None]
        if not all(isinstance(leaks, Mapping) for leaks in groups):
            raise ValueError("Give groups of leaks, as in {title: {name: (sound, leaked)}}.")
        require_size(len(self.groups), "groups", 1, MOST_GROUPS)
        for leaks in self.groups.values():
            require_size(len(leaks), "leaks in a group", 1, MOST_LEAKS)
            for name, errors in leaks.items():
                if not np.iterable(errors) or len(pair := [*errors]) != 2:
                    raise ValueError(f"{name!r} has {errors!r}. Give two errors: (sound, leaked).")
                require_number(f"The sound error of {name!r}", pair[0], 1e-12, symbols=False)
                require_number(f"The leaked error of {name!r}", pair[1], 0, symbols=False)

    def panels(self) -> list[Panel]:
        changes = [_change(errors) for leaks in self.groups.values() for errors in leaks.values()]
        x = scale_over([-100, 10, changes], LEFT, WIDTH - 8, 0)
        return [self.draw(title, leaks, x) for title, leaks in self.groups.items()]

    def draw(self, title: str, leaks: Leaks, x: Scale) -> Panel:
        about, top = "the sound error → the leaked error", TOP + 36
        panel = Panel("ink", shortened(title, 40), about, top + LANE * len(leaks))
        panel.x_axis(x, top - 4, "change in the error, %", above=True)
        for k, name in enumerate(sorted(leaks, key=lambda name: abs(_change(leaks[name])))):
            y, change = top + LANE * k, _change(leaks[name])
            sound, leaked = (Reading(float(error), 2) for error in leaks[name])
            percentage = f"{change:+.1f}%".replace("-", "−") if round(change, 1) else "0.0%"
            panel.text(8, y + 16, shortened(name, 44), colour="ink", anchor="start", room=284)
            panel.text(WIDTH - 8, y + 16, percentage, colour="leaked", bold=True, anchor="end")
            panel.text(8, y + 34, sound, " → ", leaked, size=12, anchor="start", room=LEFT - 14)
            panel.line(8, y + LANE - 2, WIDTH - 8, y + LANE - 2, width=0.3)
            panel.box(x(0), y + 23, x(change), y + 37, "leaked", 0.85)
            panel.line(x(0), y + 21, x(0), y + 39, "local", width=1)
            panel.readouts.append((name, (sound, " → ", leaked, f" ({percentage})")))
        return panel


def _change(errors: Sequence[float]) -> float:
    sound, leaked = errors
    return float(100 * (leaked / sound - 1))
