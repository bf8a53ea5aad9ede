"""The recipient's data note. The client and the service import `page`, so this file imports nothing."""
