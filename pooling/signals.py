from django.dispatch import Signal

# Sent inside the transaction, with `campaign` and `pairs`: by each topic's primary key, the
# documents that entered or left the pool.
pool_changed = Signal()
