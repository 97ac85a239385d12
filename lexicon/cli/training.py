"""The commands for training."""

import click

COMMANDS: list[click.Command] = []
