"""One module for each command. Each imports what it runs only when run, so that help is quick."""
