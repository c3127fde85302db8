import click

from poolhouse.commands.invite import address_flag
from poolhouse.ops.startup import open_database

ACTIONS = {
    "reset": "Make a password-reset link",
    "deactivate": "Deactivate an account",
    "activate": "Activate an account",
    "token": "Make an API token",
}


@click.command("account")
@click.argument("username")
@click.argument("action", type=click.Choice(list(ACTIONS)))
@address_flag
def command(username: str, action: str, url: str) -> None:
    """Print a password-reset link or a new API token, or deactivate or activate an account."""
    open_database()
    from campaigns.log import log_action
    from campaigns.models import Campaign
    from campaigns.people.accounts import create_token, find_user, reset_link, set_active

    user = find_user(username)
    if action == "reset":
        click.echo(url.rstrip("/") + reset_link(user=user))
    elif action == "token":
        click.echo(create_token(user=user, name="Made on the command line"))
    else:
        set_active(user=user, active=action == "activate")
        click.echo(f"The account {user} is {'active' if user.is_active else 'deactivated'}.")
    for campaign in Campaign.objects.filter(memberships__user=user).distinct():
        log_action(campaign=campaign, actor="command line", action=ACTIONS[action], detail=username)
