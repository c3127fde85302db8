from django.core.wsgi import get_wsgi_application

from poolhouse.ops.startup import open_database

open_database()
application = get_wsgi_application()
