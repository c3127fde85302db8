import click

from poolhouse.ops.startup import open_campaign
from poolhouse.terminal import print_text
from poolhouse_core.refusal import Refusal


@click.command("release")
@click.argument("name")
@click.argument("release_name", metavar="[RELEASE]", required=False)
@click.option("--note", default="", help="What is new in the release.")
@click.option("--compare", nargs=2, metavar="FROM TO", help="Two releases; either may be live.")
@click.option("-m", "--measure", help="The measure to compare by.")
@click.option("--grades", is_flag=True, help="List the grades that differ, not the runs.")
@click.option("--format", type=click.Choice(["csv", "json"]), default="csv")
def command(
    name: str,
    release_name: str | None,
    note: str,
    compare: tuple[str, str] | None,
    measure: str | None,
    grades: bool,
    format: str,
) -> None:
    """Freeze the qrels as RELEASE, or compare two releases, or list them."""
    if compare and release_name is not None:
        raise Refusal("Either name a new release or compare two. Leave out one of them.")
    if (note and release_name is None) or ((measure or grades) and not compare):
        raise Refusal("--note goes with a new release; -m and --grades go with --compare.")
    campaign = open_campaign(name)
    from evaluation.leaderboard.measures import leaderboard_measures
    from evaluation.releases.changes import compare_releases
    from evaluation.releases.store import find_release, make_release, release_table
    from evaluation.scores.context import as_organizer
    from poolhouse_core.measures import parse_measure
    from poolhouse_core.tables import table_lines

    if compare:
        before, after = (find_release(campaign, each) for each in compare)
        by = parse_measure(measure) if measure else leaderboard_measures(campaign, after)[0]
        changes = compare_releases(as_organizer(campaign), before, after, by)
        print_text(table_lines(changes.table(of_grades=grades), format))
        click.echo(f"{changes.summary} Kendall's tau by {by}: {changes.tau:.4f}.", err=True)
        for side, caveats in changes.caveats:
            click.echo(f"Note on {side}: {' '.join(caveats)}", err=True)
    elif release_name is None:
        print_text(table_lines(release_table(campaign), format))
    else:
        release = make_release(campaign=campaign, name=release_name, note=note)
        if release.waiting:
            click.echo(
                f"Note: The release is provisional. Unjudged pooled pairs: {release.waiting:,}.",
                err=True,
            )
        click.echo(f"Froze the qrels as {release}, with SHA-256 {release.checksum}")
