import click

from poolhouse.ops.startup import open_campaign


@click.command("fields")
@click.argument("name")
@click.option("--show", "shown", metavar="FIELDS", help="What assessors see, in order.")
@click.option("--picture", metavar="FIELD", help="The field with a picture's address or file name.")
@click.option("--hosts", metavar="HOSTS", help="Where browsers may load pictures from.")
@click.option("--may-change", "volatile", metavar="FIELDS", help="Changes that keep the judgments.")
@click.option("--search", "searched", metavar="FIELDS", help="What search and baselines read.")
def command(name: str, picture: str | None, **lists: str | None) -> None:
    """Choose what is done with the documents' fields, and show that.

    FIELDS and HOSTS are separated by commas. Titles and texts are always shown.
    """
    campaign = open_campaign(name)
    from campaigns.documents.fields import FieldSettings, choose_fields, field_examples

    changes: dict[str, object] = {
        setting: [part.strip() for part in text.split(",") if part.strip()]
        for setting, text in lists.items()
        if text is not None
    }
    if picture is not None:
        changes["picture"] = picture
    chosen = choose_fields(campaign=campaign, **changes) if changes else FieldSettings.of(campaign)
    known = list(field_examples(campaign))
    shown = known if chosen.shown is None else chosen.shown
    for label, values in {
        "Shown": shown,
        "Hidden": [field for field in known if field not in (*shown, chosen.picture)],
        "Picture": [chosen.picture],
        "Hosts": chosen.hosts,
        "May change": chosen.volatile,
        "Searched": chosen.searched,
    }.items():
        click.echo(f"{label}: {', '.join(values) or 'none'}")
