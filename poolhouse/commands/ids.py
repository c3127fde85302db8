import click

from poolhouse.ops.startup import open_campaign
from poolhouse.terminal import print_report, print_text, run_action


@click.command("ids")
@click.argument("name")
@click.option("--map", "answer", flag_value="map", help="Accept the proposed mappings.")
@click.option("--keep", "answer", flag_value="keep", help="Treat the ids as different.")
@click.option("--reopen", "answer", flag_value="reopen", help="Undo --keep.")
@click.option("--number", type=click.IntRange(1, 2**62), help="Only the mapping with this number.")
@click.option("--pairs", is_flag=True, help="Print each pair: number, kind, id, the id it becomes.")
def command(name: str, answer: str | None, number: int | None, pairs: bool) -> None:
    """Show ids that do not match between a campaign's files, and map them."""
    campaign = open_campaign(name)
    from assessments.ids.answer import keep_ids, map_ids, reopen_ids, review_ids

    if answer == "map":
        run_action(map_ids, campaign=campaign, number=number)
        return
    review_ids(campaign)
    if answer:
        action = keep_ids if answer == "keep" else reopen_ids
        print_report(action(campaign=campaign, number=number))
        return
    mappings = campaign.id_mappings.filter(pk=number) if number else campaign.id_mappings.all()
    for each in mappings:
        if pairs:
            print_text(f"{each.pk}\t{each.what}\t{a}\t{b}\n" for a, b in each.pairs.items())
        else:
            click.echo(f"{each.pk}. ({each.state}) {each.summary}")
    if mappings.filter(state="open").exists():
        click.echo("Accept with --map, or decline with --keep. --pairs lists every id.", err=True)
    elif mappings.filter(state="kept").exists():
        click.echo("To decide again on ids that were kept apart, pass --reopen.", err=True)
    elif not mappings:
        click.echo("There are no mismatched ids.", err=True)
