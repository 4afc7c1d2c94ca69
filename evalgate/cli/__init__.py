"""The commands: the only code that prints or exits. Each is imported when it is called."""

import gc
import sys
from importlib import import_module

import click

from evalgate import __version__

COMMANDS = ("check", "validate", "init", "record", "noise", "waive", "audit", "calibrate", "pairwise", "action")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> object:
        from evalgate.cli.output import NO_VERDICT, print_problems, problems_of

        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit):
            raise
        except (Exception, KeyboardInterrupt) as error:
            # Python's and click's own status for these is 1, which here means "blocked".
            print_problems(problems_of(error))
            sys.exit(NO_VERDICT)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="evalgate")
def cli() -> None:
    """Stop a pull request from making an LLM application worse.

    Exit status: 0 passed, 1 blocked, 2 no verdict.
    """


def main() -> None:
    # A run builds millions of objects and almost no cycles, so frequent collections only cost time.
    gc.set_threshold(200_000, 50, 1000)
    cli(prog_name="evalgate")
