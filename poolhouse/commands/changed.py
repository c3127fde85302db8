import click

from poolhouse.ops.startup import open_campaign
from poolhouse.terminal import print_report, print_text


@click.command("changed")
@click.argument("name")
@click.option(
    "--keep-grades", "keep", is_flag=True, help="Accept the grades for the new texts too."
)
def command(name: str, keep: bool) -> None:
    """List the pairs whose grade is for a text that was replaced: topic, document and grade."""
    campaign = open_campaign(name)
    from assessments.judgments.changed_texts import keep_grades, outdated_grades

    if keep:
        print_report(keep_grades(campaign=campaign))
        return
    rows = outdated_grades(campaign).order_by("topic", "document")
    fields = "topic__key", "document", "grade"
    print_text("{}\t{}\t{}\n".format(*row) for row in rows.values_list(*fields))
