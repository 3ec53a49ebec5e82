"""The `graphcode` program, as pip installs it. Its figures are in `graphcode_plots`."""
