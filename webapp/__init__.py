"""The editor in the browser, and the command line."""
