"""Whatever takes a request: a folder for each tab of the site, and the API."""
