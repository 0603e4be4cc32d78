"""Batch runs of GoNB notebooks: papermill parameters for Go cells, offline reports and the table of claims.

papermill loads `engine` through an entry point, which is all that `papermill -p` needs.
The `twomode-batch` command, in `cli`, is what the Makefile calls.
"""

# papermill imports `engine` while it loads, so it must start loading before `engine` does.
import papermill  # noqa: F401
