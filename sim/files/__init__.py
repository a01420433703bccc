"""Reading a designer's spreadsheets."""
