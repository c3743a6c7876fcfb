"""What each section of a document shows, ready to print: templates do no arithmetic."""
