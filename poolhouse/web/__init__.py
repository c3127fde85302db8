"""Every view, form and URL: a folder for each tab of the site, and the API."""
