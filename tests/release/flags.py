"""What an argparse parser accepts, as facts."""

from tests.release.promises import needs_only


def flags(command, parser, *, but=("-h", "--help")):
    yield command
    required, position = [], 0
    for action in parser._actions:
        if action.nargs == "A...":
            for name, subcommand in action.choices.items():
                yield from flags(f"{command} {name}", subcommand)
            continue
        position += not action.option_strings
        names = [flag for flag in action.option_strings or [f"argument-{position}"] if flag not in but]
        for name in names:
            yield f"{command} {name}"
            yield from (f"{command} {name} {choice}" for choice in action.choices or () if isinstance(choice, str))
        if action.required and action.nargs != "*":
            required += names[-1:]
    yield needs_only(command, required)
