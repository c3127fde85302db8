"""Tell the apps above of changes here. Each is sent inside the transaction, with `campaign`."""

from django.dispatch import Signal

topics_changed = Signal()
# This one comes after the commit: taking in a large pool's texts is too long for one transaction.
documents_changed = Signal()
# Sent before the rows go, with `replaced`: each one's primary key, and the digest of its successor.
# A receiver returns what to call once the new rows are in place, which gives notes for the report.
replacing_documents = Signal()
# Also carries `user`, who has just lost a role.
member_removed = Signal()
