"""The stylesheets, icons and scripts of the page. This file makes them travel with the package."""
