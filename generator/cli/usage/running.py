from generator.cli.usage.commands import Commands


def add_commands(commands: Commands) -> None:
    pass
