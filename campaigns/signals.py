"""Notify the higher apps of changes. Each is sent inside the transaction, with `campaign`."""

from django.dispatch import Signal

topics_changed = Signal()
# Sent after the commit: updating a large pool for new texts takes too long for one transaction.
documents_changed = Signal()
# Sent before deletion, with `replaced`: each one's primary key, and the digest of its successor.
# A receiver returns what to call once the new rows are in place, which gives notes for the report.
replacing_documents = Signal()
# Also carries `user`, who has just lost a role.
member_removed = Signal()
