from .core.options import GameOptions as GameOptions
from .run.result import SimResult as SimResult
from .run.simulate import simulate as simulate
from .trials.result import TrialResult as TrialResult
