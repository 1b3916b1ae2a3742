"""Each command's arguments. Django is loaded only once a command runs, so that help is quick."""

import gc

import click

from deepthink_site import use_settings

user_option = click.option("--user", metavar="NAME", help="Act as this user instead of 'local'.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
docs_option = click.option(
    "--docs", multiple=True, metavar="PATH", help="A folder or file to read. May be repeated."
)
secondary_option = click.option(
    "--secondary", multiple=True, metavar="PATH", help="Like --docs, for second-hand accounts."
)


def boot(with_workers: bool = False) -> None:
    # Imports make many objects and no garbage, and searching them took a fifth of the time.
    gc.disable()
    if with_workers:
        from deepthink_site.supervisor.process import start_workers_early

        use_settings()
        start_workers_early()
    from deepthink_site import boot as booting

    booting.boot()
    gc.freeze()
    gc.enable()
