"""The argument that most commands start with."""

from typing import Annotated

import typer

GameArgument = Annotated[
    str, typer.Argument(metavar="GAME", help="A shipped id, a .rules file or a folder.")
]

PlayersOption = Annotated[
    bool, typer.Option("--players", help="The page for the table: no code and no defects.")
]
