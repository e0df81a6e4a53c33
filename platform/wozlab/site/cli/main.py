"""The entry point of `wozlab` and `manage.py`."""

import os
import sys

import django
import typer
from django.core.management import execute_from_command_line, get_commands
from django.utils.module_loading import import_string

from wozlab.dialogue.errors import InputError
from wozlab.jobs.full_disk import FULL_DISK, is_full_disk
from wozlab.site.cli.output import err
from wozlab.site.tables import COMMAND_GROUPS, COMMANDS


def build_app(word: str) -> typer.Typer:
    """The commands that begin with `word`, or all of them when none does: importing fewer starts faster."""
    app = typer.Typer(
        help="Collect grounded dialogues, train models on them and have people rate them.",
        epilog="Django's own commands work too: wozlab createsuperuser, wozlab migrate, wozlab help.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    app.callback()(lambda: None)  # Keeps a lone command a subcommand.
    groups = {"": app}
    for name in [name for name in COMMANDS if name.split()[0] == word] or COMMANDS:
        group, _, command = name.rpartition(" ")
        if group not in groups:
            groups[group] = typer.Typer(help=COMMAND_GROUPS[group], no_args_is_help=True)
            app.add_typer(groups[group], name=group)
        groups[group].command(command)(import_string(COMMANDS[name]))
    return app


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "wozlab.site.settings")
    word = sys.argv[1] if len(sys.argv) > 1 else ""
    try:
        django.setup()
        from wozlab.site.home import check_storage, prepare_home

        if word and "--help" not in sys.argv and word not in {"migrate", "makemigrations", "check", "help", "doctor"}:
            check_storage()
            prepare_home()
        if word in {*get_commands(), "help"}:
            execute_from_command_line()
        else:
            build_app(word)(prog_name="wozlab")
    except InputError as error:
        err.print(f"Error: {error}")
        sys.exit(1)
    except Exception as error:
        if not is_full_disk(error):
            raise
        err.print(f"Error: {FULL_DISK}")
        sys.exit(1)
