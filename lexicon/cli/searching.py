"""The commands for searching."""

import click

COMMANDS: list[click.Command] = []
