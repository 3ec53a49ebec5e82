"""`python -m graphcode` is the `graphcode` command, with the variants written in Python too."""

from graphcode import main

main()
