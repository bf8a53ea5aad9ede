"""The commands.

The command `share-rules` is the function `share_rules` in the module `share_rules`, whose `PANEL` is the
heading under which `--help` lists it.
"""

FILE_PANEL = "Work with a file"
RECIPIENT_PANEL = "Send to recipients through a service"
SHARING_PANEL = "Other ways to share"
SERVICE_PANEL = "Run the service"
