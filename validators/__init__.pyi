from ..game.codes import Diagnostic as Diagnostic
from ..game.codes import Severity as Severity
from .check import CheckReport as CheckReport
from .check import check_mod as check_mod
from .release.run import CheckFailed as CheckFailed
from .release.run import Release as Release
from .release.run import install_mod as install_mod
from .release.run import pack_mod as pack_mod
