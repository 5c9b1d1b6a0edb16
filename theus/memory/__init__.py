"""What people tell Theus: notes in plain files. Nothing here knows of the store."""
