"""The web page: its document, which the export shares, and the server that keeps it live."""
