"""Each file here is a strategy, named after the file and written as a designer's would be."""
