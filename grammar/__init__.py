"""Text and card sheets to the typed core."""
