"""`skatemod dap`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from .options import ForceOption


def dap(
    pack_extension: Annotated[
        Path | None,
        typer.Option(metavar="FILE.vsix", help="Write the VS Code extension instead of serving."),
    ] = None,
    force: ForceOption = False,
) -> None:
    """Serve an editor's debugger: the Debug Adapter Protocol on standard input and output."""
    if pack_extension:
        from ..live.debug.extension import EXTENSION, extension_package
        from ..project.outputs import Output

        Output(pack_extension, EXTENSION, force).write(extension_package())
        print(
            f'Wrote {pack_extension}. Install it with: code --install-extension "{pack_extension}"'
        )
        return
    from ..live.debug.dap import Adapter
    from ..live.debug.dap_stream import DapStream

    # On Windows, loading a DLL can block while another thread waits on standard input itself.
    incoming = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    Adapter(DapStream(incoming, sys.stdout.buffer)).serve()
