from campaigns.models import Role
from tests.cast import account


def test_a_long_list_of_members_is_paged(campaign, as_organizer):
    for number in range(101):
        account(f"student-{number:03}", campaign, Role.ASSESSOR)
    first, second = (as_organizer.get(f"/c/rivers/people/?page={page}").text for page in (1, 2))
    assert ("student-099" in first, "student-100" in first) == (True, False)
    assert ("student-099" in second, "student-100" in second) == (False, True)
